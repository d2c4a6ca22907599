package sync

import (
	"fmt"
	"path/filepath"

	"github.com/chronicle/chronicle/internal/statefile"
)

// The withdrawals are a file of their own: unlike the rest of the state, they cannot be worked
// out again, and they hold for every server.

func (s *Syncer) withdrawalsPath() string { return filepath.Join(s.Home, "withdrawn.json") }

func (s *Syncer) withdrawals() (map[string]bool, error) {
	ids := map[string]bool{}
	if err := statefile.Load(s.withdrawalsPath(), &ids); err != nil {
		return nil, fmt.Errorf("nothing is uploaded until the list of withdrawn sessions is mended or removed: %w", err)
	}
	return ids, nil
}

// SetWithdrawn stops the uploads of sessions, and has the next Run take them out of the account.
// With withdrawn false, it lets them sync again.
func (s *Syncer) SetWithdrawn(ids []string, withdrawn bool) error {
	before, err := s.withdrawals()
	if err != nil {
		return err
	}
	after := map[string]bool{}
	for id := range before {
		after[id] = true
	}
	st := s.loadState()
	for _, id := range ids {
		if after[id] = true; !withdrawn {
			delete(after, id)
		}
		for _, a := range st.Accounts {
			if a != nil {
				delete(a.Withdrawn, id)
			}
		}
	}
	if err := statefile.Save(s.statePath(), st); err != nil {
		return err
	}
	return statefile.Save(s.withdrawalsPath(), after)
}
