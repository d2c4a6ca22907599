package totals

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/accountstore"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A Membership is who is in some groups now. A group is the organisation or a team, named as a share's audience is.
type Membership struct {
	// names is in order.
	names []string
	// members has each group's, by the hashes of their names.
	members map[string][]uint64
}

func hashOf(name string) uint64 { return xxhash.Sum64String(name) }

// NewMembership returns the membership of some groups, with those who have left them but are counted in
// their past. Service accounts are not people.
func NewMembership(users []*chroniclev1.User, groups []string, past *Archive) *Membership {
	c, counted := &Membership{members: map[string][]uint64{}}, past.everCounted(groups)
	for _, user := range users {
		if strings.HasPrefix(user.GetName(), auth.ServicePrefix) {
			continue
		}
		person := hashOf(user.GetName())
		bears := counted[person]
		for _, group := range groups {
			if group == accountstore.OrgAudience || slices.ContainsFunc(user.GetTeams(), func(team string) bool { return accountstore.TeamAudience(team) == group }) {
				c.members[group], bears = append(c.members[group], person), true
			}
		}
		if bears {
			c.names = append(c.names, user.GetName())
		}
	}
	slices.Sort(c.names)
	return c
}

// People returns the names of all who bear on the groups' reports.
func (c *Membership) People() []string { return c.names }

// Size returns the number of people who are in a group now.
func (c *Membership) Size(group string) int { return len(c.members[group]) }

// Digest changes when a group's members do.
func (c *Membership) Digest() (digest uint64) {
	for group, members := range c.members {
		for _, person := range members {
			digest += store.DigestOf(hashOf(group), person)
		}
	}
	return digest
}
