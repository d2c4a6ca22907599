package sync

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/statefile"
)

// state is what one server has acknowledged. Losing it costs only asking the server again.
type state struct {
	// User is the account that was last synced, and Policy the organisation's exclusions then.
	User     string                  `json:"user"`
	Policy   *chroniclev1.Exclusions `json:"policy,omitempty"`
	Accounts map[string]*account     `json:"accounts"`

	LastSync  time.Time `json:"last_sync,omitzero"`
	LastError string    `json:"last_error,omitempty"`
}

type account struct {
	// Copies is keyed by copyName.
	Copies map[string]receipt `json:"copies"`
	// Deleted and Withdrawn have the ids of the sessions whose removal has reached the account.
	Deleted   map[string]bool `json:"deleted"`
	Withdrawn map[string]bool `json:"withdrawn"`
}

// A receipt is the server's answer to one state of a copy.
type receipt struct {
	// Digest is the local copy's. It is zero if the account has some other state.
	Digest uint64 `json:"digest"`
	// Turns is the number of turns that the account's copy has.
	Turns int32 `json:"turns"`
	// Refusal is why the server would not take the copy.
	Refusal string `json:"refusal,omitempty"`
}

func copyName(id string, stamp *chroniclev1.CopyStamp) string {
	return id + " " + stamp.GetSource() + " " + stamp.GetMachine()
}

func (s *Syncer) statePath() string {
	name := sha256.Sum256([]byte(strings.ToLower(strings.TrimRight(s.Server, "/"))))
	return filepath.Join(s.Home, "sync", hex.EncodeToString(name[:8])+".json")
}

func (s *Syncer) loadState() *state {
	st := &state{}
	if statefile.Load(s.statePath(), st) != nil || st.Accounts == nil {
		st.Accounts = map[string]*account{}
	}
	return st
}

// account returns the state of the current user's account, and whether it was known before.
func (st *state) account() (a *account, known bool) {
	a = st.Accounts[st.User]
	if a != nil && a.Copies != nil && a.Deleted != nil && a.Withdrawn != nil {
		return a, true
	}
	a = &account{Copies: map[string]receipt{}, Deleted: map[string]bool{}, Withdrawn: map[string]bool{}}
	st.Accounts[st.User] = a
	return a, false
}

// forget drops the receipts of some sessions.
func (a *account) forget(chosen func(id string) bool) {
	for name := range a.Copies {
		if id, _, _ := strings.Cut(name, " "); chosen(id) {
			delete(a.Copies, name)
		}
	}
}
