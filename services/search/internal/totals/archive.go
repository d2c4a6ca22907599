package totals

import (
	"cmp"
	"slices"
	"strconv"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
)

// The topics of editions. Figures of different topics or weeks cannot be set against each other.
const (
	topicUsage = "usage"
	topicTips  = "tips"
)

// Administrators is the one reader that stands for all administrators and service accounts, since
// any of the former can create the latter.
const Administrators = "administrators"

// Reader returns the reader that stands for one person.
func Reader(name string) string { return strconv.FormatUint(hashOf(name), 16) }

// An Archive is the editions of some groups, and what some readers have been shown.
type Archive struct {
	// editions and showings are by group and by reader, each list in order of number.
	editions map[shelf][]*storagev1.Edition
	showings map[shelf][]*storagev1.Showing
	rosters  map[shelf][]uint64

	// NewEditions and NewShowings are what a report has added. They must be stored before it is shown.
	NewEditions []*storagev1.Edition
	NewShowings []*storagev1.Showing
}

// A shelf is one group's or reader's records of one topic and week.
type shelf struct {
	topic string
	week  int64
	whose string
}

func shelfOf(key *storagev1.EditionKey, whose string) shelf {
	return shelf{key.GetTopic(), key.GetWeek().GetSeconds(), whose}
}

// NewArchive files records. The editions must include all those of the groups to be reported, and all that the showings name.
func NewArchive(editions []*storagev1.Edition, showings []*storagev1.Showing, rosters []*storagev1.Roster) *Archive {
	a := &Archive{editions: map[shelf][]*storagev1.Edition{}, showings: map[shelf][]*storagev1.Showing{}, rosters: map[shelf][]uint64{}}
	slices.SortFunc(editions, func(x, y *storagev1.Edition) int { return cmp.Compare(x.GetKey().GetNumber(), y.GetKey().GetNumber()) })
	for _, e := range editions {
		at := shelfOf(e.GetKey(), e.GetKey().GetGroup())
		a.editions[at] = append(a.editions[at], e)
	}
	for _, s := range showings {
		at := shelfOf(s.GetEditions()[0], s.GetReader())
		a.showings[at] = append(a.showings[at], s)
	}
	for _, r := range rosters {
		a.rosters[shelf{topicUsage, r.GetWeek().GetSeconds(), r.GetGroup()}] = r.GetUsage()
	}
	return a
}

// counted returns who is counted in a group's week so far.
func (a *Archive) counted(at shelf) (people []uint64) {
	editions := a.editions[at]
	if len(editions) == 0 {
		return a.rosters[at]
	}
	for _, c := range editions[len(editions)-1].GetPeople() {
		people = append(people, c.GetPerson())
	}
	return people
}

func (a *Archive) everCounted(groups []string) map[uint64]bool {
	counted := map[uint64]bool{}
	note := func(at shelf) {
		if slices.Contains(groups, at.whose) {
			for _, person := range a.counted(at) {
				counted[person] = true
			}
		}
	}
	for at := range a.editions {
		note(at)
	}
	for at := range a.rosters {
		note(at)
	}
	return counted
}

// A large group's week is revised only when one in so many of its people has changed, which keeps its editions few.
const revisionShare = 50

// publish keeps a draft as its group's next edition, if it has enough people and enough of them have changed.
func (a *Archive) publish(draft *storagev1.Edition, minimum int) {
	at := shelfOf(draft.GetKey(), draft.GetKey().GetGroup())
	editions := a.editions[at]
	if len(draft.GetPeople()) < minimum {
		return
	}
	if len(editions) > 0 {
		latest := editions[len(editions)-1]
		if changed(latest, draft) < max(minimum, len(draft.GetPeople())/revisionShare) || !safeTogether(minimum, latest, draft) {
			return
		}
	}
	draft.Key.Number = int32(len(editions))
	a.editions[at], a.NewEditions = append(editions, draft), append(a.NewEditions, draft)
}

// show returns the latest edition of a group's week that is safe beside all that each of the readers
// has seen, and notes that they have now seen it. It returns nil if there is none.
func (a *Archive) show(at shelf, readers []string, minimum int) *storagev1.Edition {
	for _, edition := range slices.Backward(a.editions[at]) {
		var newTo []string
		safe := len(edition.GetPeople()) >= minimum
		for _, reader := range readers {
			if seen := a.seen(shelf{at.topic, at.week, reader}); !slices.Contains(seen, edition) {
				newTo, safe = append(newTo, reader), safe && safeTogether(minimum, append(seen, edition)...)
			}
		}
		if safe {
			for _, reader := range newTo {
				a.note(reader, edition.GetKey())
			}
			return edition
		}
	}
	return nil
}

func (a *Archive) seen(reader shelf) (seen []*storagev1.Edition) {
	for _, showing := range a.showings[reader] {
		for _, key := range showing.GetEditions() {
			for _, edition := range a.editions[shelfOf(key, key.GetGroup())] {
				if edition.GetKey().GetNumber() == key.GetNumber() {
					seen = append(seen, edition)
				}
			}
		}
	}
	return seen
}

// note adds at most one showing to a reader's shelf in a report. Two reports made at once then
// claim the same number, and only one of them can be stored.
func (a *Archive) note(reader string, key *storagev1.EditionKey) {
	at := shelfOf(key, reader)
	showings := a.showings[at]
	if len(showings) == 0 || !slices.Contains(a.NewShowings, showings[len(showings)-1]) {
		showings = append(showings, &storagev1.Showing{Reader: reader, Number: int32(len(showings))})
		a.showings[at], a.NewShowings = showings, append(a.NewShowings, showings[len(showings)-1])
	}
	last := showings[len(showings)-1]
	last.Editions = append(last.Editions, key)
}
