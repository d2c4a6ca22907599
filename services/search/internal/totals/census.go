package totals

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/accounts"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Census is who is in the groups that one reader may ask about, and who was counted in them
// before. A group is the organisation or a team, named as a share's audience is.
type Census struct {
	// names is everyone's, in order. A person's number is their index in it.
	names   []string
	numbers map[uint64]int
	members map[string]crowd
	rosters map[rosterKey]*storagev1.Roster
}

type rosterKey struct {
	group string
	week  int64
}

func hashOf(name string) uint64 { return xxhash.Sum64String(name) }

// NewCensus returns the census of some groups or, if that is nil, of all. Service accounts are not people.
func NewCensus(users []*chroniclev1.User, groups []string, rosters []*storagev1.Roster) *Census {
	c := &Census{numbers: map[uint64]int{}, members: map[string]crowd{}, rosters: map[rosterKey]*storagev1.Roster{}}
	counted := map[uint64]bool{}
	for _, r := range rosters {
		c.rosters[rosterKey{r.GetGroup(), r.GetWeek().AsTime().UnixMilli()}] = r
		c.members[r.GetGroup()] = nil // a group that everyone has left still has its past
		for _, hash := range slices.Concat(r.GetUsage(), r.GetTips()) {
			counted[hash] = true
		}
	}
	for _, user := range slices.SortedFunc(slices.Values(users), func(a, b *chroniclev1.User) int { return cmp.Compare(a.GetName(), b.GetName()) }) {
		in := []string{accounts.OrgAudience}
		for _, team := range slices.Compact(slices.Sorted(slices.Values(user.GetTeams()))) {
			in = append(in, accounts.TeamAudience(team))
		}
		in = slices.DeleteFunc(in, func(group string) bool { return groups != nil && !slices.Contains(groups, group) })
		hash := hashOf(user.GetName())
		if _, twice := c.numbers[hash]; twice || strings.HasPrefix(user.GetName(), auth.ServicePrefix) || len(in) == 0 && !counted[hash] {
			continue
		}
		for _, group := range in {
			c.members[group] = append(c.members[group], len(c.names))
		}
		c.numbers[hash], c.names = len(c.names), append(c.names, user.GetName())
	}
	return c
}

// People returns the names of all who bear on the groups' reports.
func (c *Census) People() []string { return c.names }

// Size returns the number of people who are in a group now.
func (c *Census) Size(group string) int { return len(c.members[group]) }

// Digest changes when a group's members do.
func (c *Census) Digest() (digest uint64) {
	for group, members := range c.members {
		for _, person := range members {
			digest += store.DigestOf(hashOf(group), hashOf(c.names[person]))
		}
	}
	return digest
}

func (c *Census) roster(group string, week time.Time) *storagev1.Roster {
	return c.rosters[rosterKey{group, week.UnixMilli()}]
}

// through returns the groups in order of precedence for a week, ending with the given one. The
// organisation leads, and then a team that has been reported, since that cannot be taken back.
func (c *Census) through(last string, week time.Time) []string {
	rank := func(group string) int64 {
		switch r := c.roster(group, week); {
		case group == accounts.OrgAudience:
			return math.MinInt64
		case r != nil:
			return r.GetReportTime().AsTime().UnixMicro()
		}
		return math.MaxInt64
	}
	groups := slices.SortedFunc(maps.Keys(c.members), func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) })
	return groups[:slices.Index(groups, last)+1]
}

// counted returns who counts for a group, of those who have something to count: all on its roster,
// and its other members only if there are enough of them to join at once. It reports whether some wait.
func (c *Census) counted(group string, roster []uint64, has func(person int) bool, minimum int) (people crowd, waiting bool) {
	listed := map[int]bool{}
	for _, hash := range roster {
		if person, ok := c.numbers[hash]; ok && has(person) {
			listed[person], people = true, append(people, person)
		}
	}
	others := c.members[group].where(func(person int) bool { return !listed[person] && has(person) })
	if len(others) < minimum {
		return people, len(others) > 0
	}
	return append(people, others...), false
}

// enrol returns a roster with some people on it, and whether any of them is new to it.
func (c *Census) enrol(roster []uint64, people crowd) ([]uint64, bool) {
	grown := slices.Clone(roster)
	for _, person := range people {
		grown = append(grown, hashOf(c.names[person]))
	}
	slices.Sort(grown)
	grown = slices.Compact(grown)
	return grown, len(grown) > len(roster)
}
