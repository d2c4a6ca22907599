package totals

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// leastCommon is the fewest people that make a tip a common one.
const leastCommon = 2

// commonTips counts the people who had each tip in a week, under the same rules as usage.
func (m *maker) commonTips(week time.Time) *chroniclev1.TeamTips {
	if week.Before(m.Kept) {
		return nil
	}
	noted := map[uint64][]string{}
	for _, note := range m.Tips {
		noted[hashOf(note.GetUser())] = note.GetIds()
	}
	shown, _ := m.edition(topicTips, week, func(people []uint64) *storagev1.Edition { return draftTips(people, noted) })
	if shown == nil {
		return nil
	}
	return &chroniclev1.TeamTips{StartTime: timestamppb.New(week), People: int32(len(shown.GetPeople())), Tips: shown.GetTips()}
}

func draftTips(people []uint64, noted map[uint64][]string) *storagev1.Edition {
	draft, counts := &storagev1.Edition{}, map[string]int32{}
	for _, person := range people {
		ids, known := noted[person]
		if !known {
			continue
		}
		version := uint32(hashOf(strings.Join(slices.Sorted(slices.Values(ids)), " ")))
		draft.People = append(draft.People, &storagev1.Contribution{Person: person, Figures: version, Spending: version})
		for _, id := range ids {
			counts[id]++
		}
	}
	for id, count := range counts {
		if count >= leastCommon {
			draft.Tips = append(draft.Tips, &chroniclev1.TeamTip{Id: id, People: count})
		}
	}
	slices.SortFunc(draft.GetTips(), func(a, b *chroniclev1.TeamTip) int {
		return cmp.Or(cmp.Compare(b.GetPeople(), a.GetPeople()), cmp.Compare(a.GetId(), b.GetId()))
	})
	return draft
}
