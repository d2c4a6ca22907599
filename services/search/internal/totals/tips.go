package totals

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// leastCommon is the fewest people that make a tip a common one.
const leastCommon = 2

// tips counts the people who had each tip in the last week. Those who have notes are held to the same rules as those who have usage.
func (m *maker) tips() *chroniclev1.TeamTips {
	week, noted := m.LastWeek(), map[int][]string{}
	for _, note := range m.Tips {
		if person, ok := m.Census.numbers[hashOf(note.GetUser())]; ok {
			noted[person] = note.GetIds()
		}
	}
	hasNote := func(person int) bool {
		_, ok := noted[person]
		return ok
	}
	var crowds []crowd
	var people crowd
	for _, group := range m.Census.through(m.Group, week) {
		people, _ = m.Census.counted(group, m.Census.roster(group, week).GetTips(), hasNote, m.Minimum)
		crowds = append(crowds, people)
	}
	if week.Before(m.Kept) || !m.guard.admit(crowds)[len(crowds)-1] {
		return nil
	}
	if roster, grew := m.Census.enrol(m.Census.roster(m.Group, week).GetTips(), people); grew {
		m.growing(week).Tips = roster
	}
	counts := map[string]int32{}
	for _, person := range people {
		for _, id := range noted[person] {
			counts[id]++
		}
	}
	tips := &chroniclev1.TeamTips{StartTime: timestamppb.New(week), People: int32(len(people))}
	for id, count := range counts {
		if count >= leastCommon {
			tips.Tips = append(tips.Tips, &chroniclev1.TeamTip{Id: id, People: count})
		}
	}
	slices.SortFunc(tips.GetTips(), func(a, b *chroniclev1.TeamTip) int {
		return cmp.Or(cmp.Compare(b.GetPeople(), a.GetPeople()), cmp.Compare(a.GetId(), b.GetId()))
	})
	return tips
}
