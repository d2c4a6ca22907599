package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/statefile"
)

// A ledger is what the person has decided about each account. Unlike a state, no server can say it again.
type ledger struct {
	// Accounts is keyed by accountName.
	Accounts map[string]*decisions `json:"accounts"`
	// Last is the account that this machine's history last went to.
	Last string `json:"last,omitempty"`
}

type decisions struct {
	// Agreed is true if this machine's history may go to the account.
	Agreed bool `json:"agreed,omitempty"`
	// Messages is true if turns may go there with their messages, and not only with their previews.
	Messages bool `json:"messages,omitempty"`
	// Deleted has the ids of the sessions that were deleted in this account. No other account hears of them.
	Deleted map[string]bool `json:"deleted,omitempty"`
	// Credential is the digest of the token that last reached the account.
	Credential string `json:"credential,omitempty"`
}

func accountName(server, user string) string { return server + " " + user }

func (s *Syncer) ledgerPath() string { return filepath.Join(s.Home, "accounts.json") }

func (s *Syncer) loadLedger() (*ledger, error) {
	l := &ledger{}
	if err := statefile.Load(s.ledgerPath(), l); err != nil {
		return nil, fmt.Errorf("nothing is synced until the list of accounts is mended or removed: %w", err)
	}
	if l.Accounts != nil {
		maps.DeleteFunc(l.Accounts, func(_ string, d *decisions) bool { return d == nil })
		return l, nil
	}
	// With no ledger yet, an account that has acknowledged something was agreed to, for the previews that it has.
	l.Accounts = map[string]*decisions{}
	var latest state
	for server, st := range s.allStates() {
		for user, a := range st.Accounts {
			if a != nil && len(a.Copies)+len(a.Deleted) > 0 {
				l.Accounts[accountName(server, user)] = &decisions{Agreed: true, Deleted: a.Deleted}
			}
		}
		if name := accountName(server, st.User); l.Accounts[name] != nil && !st.LastSync.Before(latest.LastSync) {
			l.Last, latest = name, *st
		}
	}
	return l, nil
}

func (s *Syncer) updateLedger(change func(*ledger)) error {
	l, err := s.loadLedger()
	if err != nil {
		return err
	}
	change(l)
	return statefile.SaveIfChanged(s.ledgerPath(), l)
}

func (l *ledger) of(name string) *decisions {
	d := cmp.Or(l.Accounts[name], &decisions{})
	if l.Accounts[name] = d; d.Deleted == nil {
		d.Deleted = map[string]bool{}
	}
	return d
}

// agree lets history go to the account. It adds nothing to an earlier agreement, which may have been to previews alone.
func (d *decisions) agree() { d.Agreed, d.Messages = true, d.Messages || !d.Agreed }

// allows reports whether history may go to an account. The first account needs no agreement.
func (l *ledger) allows(name string) bool {
	agreed := func(d *decisions) bool { return d != nil && d.Agreed }
	return agreed(l.Accounts[name]) || !slices.ContainsFunc(slices.Collect(maps.Values(l.Accounts)), agreed)
}

// reachedBy names the account that a token last reached. A token that has reached none stands for its
// account until identify learns which that is.
func (l *ledger) reachedBy(server, credential string) string {
	for name, d := range l.Accounts {
		if d.Credential == credential && strings.HasPrefix(name, accountName(server, "")) {
			return name
		}
	}
	return placeholder(server, credential)
}

func placeholder(server, credential string) string { return server + "?" + credential }

// identify records which account a token reaches.
func (l *ledger) identify(server, credential, user string) {
	l.of(l.reachedBy(server, credential)).Credential = ""
	d, parked := l.of(accountName(server, user)), placeholder(server, credential)
	maps.Copy(d.Deleted, l.of(parked).Deleted)
	delete(l.Accounts, parked)
	d.Credential = credential
}

// assignTombstones gives an account to each deletion that was made with none in use: the one that was
// last synced, or else the given one.
func (l *ledger) assignTombstones(local []*chroniclev1.SessionCopies, otherwise string) {
	accounts := slices.Collect(maps.Values(l.Accounts))
	for _, session := range local {
		id := session.GetSessionId()
		if session.GetDeleted() && !slices.ContainsFunc(accounts, func(d *decisions) bool { return d.Deleted[id] }) {
			l.of(cmp.Or(l.Last, otherwise)).Deleted[id] = true
		}
	}
}

// Agree lets this machine's history go to the account in use.
func (s *Syncer) Agree(ctx context.Context) error {
	policy, err := chroniclev1.NewIngestServiceClient(s.Remote).GetPolicy(ctx, &chroniclev1.GetPolicyRequest{})
	if err != nil {
		return err
	}
	return s.updateLedger(func(l *ledger) { l.of(accountName(s.serverName(), policy.GetUser())).agree() })
}

// LacksConsent reports whether an error is a ConsentError.
func LacksConsent(err error) bool { return errors.As(err, new(*ConsentError)) }

// A ConsentError says that history was not sent to an account, because nobody has agreed to that.
type ConsentError struct {
	Server, User string
	// Sessions is how many would be sent.
	Sessions int
}

func (e *ConsentError) Error() string {
	return fmt.Sprintf("nothing was sent to %s on %s, as this machine's history goes to another account; `chronicle sync --yes` sends it there too", e.User, e.Server)
}
