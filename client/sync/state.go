package sync

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// state is what one server has acknowledged. Losing it costs only asking the server again.
type state struct {
	// User is the account that was last synced, and Policy the organisation's exclusions then.
	User     string                  `json:"user"`
	Policy   *chroniclev1.Exclusions `json:"policy,omitempty"`
	Accounts map[string]*account     `json:"accounts"`
	// KeepsMessages is true if the server then kept more of a turn than its previews.
	KeepsMessages bool `json:"keeps_messages,omitempty"`

	LastSync  time.Time `json:"last_sync,omitzero"`
	LastError string    `json:"last_error,omitempty"`
}

type account struct {
	// Copies is keyed by copyName.
	Copies map[string]receipt `json:"copies"`
	// Deleted and Withdrawn have the ids of the sessions that the account has removed, and refuses.
	Deleted   map[string]bool `json:"deleted"`
	Withdrawn map[string]bool `json:"withdrawn"`
	// Rules is a digest of the exclusions that the account's inventory was last held to.
	Rules string `json:"rules,omitempty"`
	// Told is true once the person has been given the PreviewsNotice.
	Told bool `json:"told,omitempty"`
}

// A receipt is the server's answer to one state of a copy.
type receipt struct {
	// Digest is the local copy's. It is zero if the account has some other state.
	Digest uint64 `json:"digest"`
	// Turns is the number of the copy's turns that the account has.
	Turns int32 `json:"turns"`
	// TurnsDigest is that of the account's copy, which can have turns that the local one lacks.
	TurnsDigest uint64 `json:"turns_digest,omitempty"`
	// Trimmed is true if some of those turns went without their messages.
	Trimmed bool `json:"trimmed,omitempty"`
	// Refusal is why the server would not take the copy. ByRule is true if that is no fault, but the
	// organisation's choice.
	Refusal string `json:"refusal,omitempty"`
	ByRule  bool   `json:"by_rule,omitempty"`
}

func copyName(id string, stamp *chroniclev1.CopyStamp) string {
	return strings.TrimSpace(id + " " + stamp.GetSource() + " " + stamp.GetMachine() + " " + stamp.GetLog())
}

func sessionIn(copyName string) string {
	id, _, _ := strings.Cut(copyName, " ")
	return id
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func (s *Syncer) serverName() string {
	return digest(strings.ToLower(strings.TrimRight(s.Server, "/")))
}

func (s *Syncer) statePath(server string) string {
	return filepath.Join(s.Home, "sync", server+".json")
}

func (s *Syncer) loadState(server string) *state {
	st := &state{}
	if statefile.Load(s.statePath(server), st) != nil || st.Accounts == nil {
		st.Accounts = map[string]*account{}
	}
	return st
}

// allStates returns the state of every server that was ever synced with, by its name.
func (s *Syncer) allStates() map[string]*state {
	states := map[string]*state{}
	files, _ := os.ReadDir(filepath.Join(s.Home, "sync")) // there is none before the first sync
	for _, file := range files {
		if server, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			states[server] = s.loadState(server)
		}
	}
	return states
}

// account returns the state of the current user's account.
func (st *state) account() *account {
	a := cmp.Or(st.Accounts[st.User], &account{})
	if a.Copies == nil || a.Deleted == nil || a.Withdrawn == nil {
		*a = account{Copies: map[string]receipt{}, Deleted: map[string]bool{}, Withdrawn: map[string]bool{}}
	}
	st.Accounts[st.User] = a
	return a
}

// dropReceipts forgets what the account acknowledged of the sessions that it has since removed.
func (a *account) dropReceipts() {
	maps.DeleteFunc(a.Copies, func(name string, _ receipt) bool { return a.Withdrawn[sessionIn(name)] || a.Deleted[sessionIn(name)] })
}

// sent returns the ids of the sessions of which the account has taken something.
func (a *account) sent() map[string]bool {
	ids := make(map[string]bool, len(a.Copies))
	for name, r := range a.Copies {
		if r.Turns > 0 || r.Refusal == "" {
			ids[sessionIn(name)] = true
		}
	}
	return ids
}

// hasAll reports whether the account has acknowledged every turn of a session, with its messages.
func (a *account) hasAll(session *chroniclev1.SessionCopies) bool {
	for _, stamp := range session.GetCopies() {
		if r := a.Copies[copyName(session.GetSessionId(), stamp)]; stamp.GetTurnCount() > 0 && (r.Digest != stamp.GetDigest() || r.Refusal != "" || r.Trimmed) {
			return false
		}
	}
	return true
}
