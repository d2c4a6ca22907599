package laptop

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/host"
)

// TestNothingIsLostOrLeaked drives laptops and accounts at random. To search further, pass -rapid.checks and -rapid.seed.
func TestNothingIsLostOrLeaked(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "10", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		w := newWorld(rt, t.TempDir())
		for range 50 {
			w.step()
		}
	})
}

var actions = []string{
	"append", "sync", "append", "resume elsewhere", "sync", "append", "rewind", "sync", "cut short", "expire", "exclude", "withdraw", "agree",
	"broken sync", "undo", "remove the clone", "prune", "lift the exclusion", "delete", "delete in the account",
}

func (w *world) step() {
	m, h := rapid.SampledFrom(w.machines).Draw(w.T, "laptop"), rapid.SampledFrom(w.hubs).Draw(w.T, "account")
	id, action := rapid.SampledFrom(sessionIDs).Draw(w.T, "session"), rapid.SampledFrom(actions).Draw(w.T, "action")
	w.editLogs(m, id, action)
	before := w.snapshot()
	l := w.laptop(m, h, 0)
	_, err := l.reindex(w.Context(), ReindexOptions{Force: action == "remove the clone"})
	require.NoError(w, err)
	if _, err := os.Stat(filepath.Join(w.dir, "deal")); err == nil && len(m.logs[cloned]) > 0 {
		m.sawClone = true
	}
	w.act(l, m, h, id, action)
	w.checkNothingLost(before, m, action)
}

// editLogs does what agents and people do to the files.
func (w *world) editLogs(m *machine, id, action string) {
	log := m.logs[id]
	if (action == "rewind" || action == "cut short") && len(log) > 1 {
		keep := rapid.IntRange(1, len(log)-1).Draw(w.T, "turns kept")
		log, m.cutOff[id] = log[:keep], m.cutOff[id]|setOf(log[keep:])
	}
	switch _, hadOne := m.logs[id]; {
	case (action == "append" || action == "rewind") && w.written[id] < mostTurns:
		w.rewound[id] |= m.cutOff[id]
		log, m.cutOff[id] = append(slices.Clone(log), w.written[id]), 0
		w.written[id]++
	case action == "resume elsewhere" && !hadOne:
		log = rapid.SampledFrom(w.machines).Draw(w.T, "from").logs[id]
	case action == "expire" && len(log) > 0:
		log, m.logs[id], m.cutOff[id] = nil, nil, 0
		require.NoError(w, os.Remove(filepath.Join(w.dir, m.logPath(id))))
	case action == "remove the clone":
		require.NoError(w, os.RemoveAll(filepath.Join(w.dir, "deal")))
	}
	if len(log) > 0 && !slices.Equal(log, m.logs[id]) {
		m.logs[id] = log
		w.writeLog(m, id)
	}
}

// act does what people do with Chronicle.
func (w *world) act(l *Laptop, m *machine, h *hub, id, action string) {
	ctx, first := w.Context(), len(m.agreed) == 0
	reached := func() { m.agreed[h] = m.agreed[h] || first || action == "agree" }
	switch action {
	case "exclude", "lift the exclusion":
		m.excluded[id] = action == "exclude"
	case "prune":
		_, err := l.reindex(ctx, ReindexOptions{Prune: true})
		require.NoError(w, err)
	case "delete in the account":
		_, err := chroniclev1.NewIngestServiceClient(h.services.Conn()).DeleteSession(ctx, &chroniclev1.DeleteSessionRequest{Id: id, AllowMissing: true})
		require.NoError(w, err)
		h.deleted[id] = true
	case "delete":
		require.NoError(w, l.Delete(ctx, &chroniclev1.DeleteSessionRequest{Id: id}))
		reached()
		h.deleted[id] = true
		require.Zero(w, w.holds(h.services, id).paid|w.holds(m.services, id).paid, "a deleted session is still there")
	case "withdraw":
		require.NoError(w, l.Withdraw(ctx, []string{id}))
		reached()
		m.withdrawn[id], h.refused[id] = true, true
	case "undo":
		require.NoError(w, errors.Join(slices.DeleteFunc([]error{l.UndoWithdrawal(ctx, []string{id})}, sync.LacksConsent)...))
		reached()
		h.refused[id] = false
		for _, other := range w.machines {
			other.withdrawn[id] = false // each may hear of it from the account
		}
	case "broken sync":
		_, _ = w.laptop(m, h, rapid.IntRange(2, 7).Draw(w.T, "calls")).Sync(ctx, sync.Options{Reconcile: true})
		reached()
	case "sync", "agree":
		had := w.snapshot()
		result, err := l.Sync(ctx, sync.Options{Reconcile: true, Agree: action == "agree"})
		if reached(); m.agreed[h] {
			require.NoError(w, err)
			w.checkSynced(m, h, result)
			return
		}
		require.True(w, err == nil || sync.LacksConsent(err), err)
		for _, id := range sessionIDs {
			require.Equal(w, had[place{h.services, id}], w.holds(h.services, id).paid, "an account that was not agreed to has changed")
		}
	}
}

// checkSynced holds that the account has all that the laptop may send, and nothing that it must not.
func (w *world) checkSynced(m *machine, h *hub, result sync.Result) {
	for _, id := range sessionIDs {
		here, there := w.holds(m.services, id).paid, w.holds(h.services, id).paid
		switch excluded := m.excluded[id] && here != 0 && (id != cloned || m.sawClone); {
		case h.deleted[id]:
			require.Zero(w, here|there, "%s was deleted", id)
		case excluded || m.withdrawn[id]:
			require.Zero(w, there, "%s is excluded or withdrawn", id)
			h.refused[id] = h.refused[id] || result.Withdrawals[id] != ""
		case result.Kept[id] == "":
			require.Zero(w, here&^there, "%s has not arrived whole", id)
		}
	}
}

type place struct {
	store *host.Embedded
	id    string
}

func (w *world) snapshot() map[place]turnSet {
	all := map[place]turnSet{}
	for _, id := range sessionIDs {
		for _, h := range w.hubs {
			all[place{h.services, id}] = w.holds(h.services, id).paid
		}
		for _, m := range w.machines {
			all[place{m.services, id}] = w.holds(m.services, id).paid
		}
	}
	return all
}

// checkNothingLost holds that a turn leaves a store only if its owner deleted it there, or it is safe elsewhere.
func (w *world) checkNothingLost(before map[place]turnSet, acting *machine, action string) {
	now := w.snapshot()
	for _, id := range sessionIDs {
		deleted := slices.ContainsFunc(w.hubs, func(h *hub) bool { return h.deleted[id] })
		here := now[place{acting.services, id}]
		var anywhere turnSet
		for at, turns := range now {
			if at.id == id {
				anywhere |= turns
			}
		}
		for _, h := range w.hubs {
			at := place{h.services, id}
			require.False(w, h.refused[id] && now[at] != 0, "%s is back in the account that it was withdrawn from", id)
			// A laptop on which the session is deleted saves nothing of it, but only a withdrawal may take it from another account.
			if lost := before[at] &^ now[at]; lost != 0 && !h.deleted[id] {
				require.True(w, w.isWithdrawn(h, id), "%s left an account in which nobody removed it", id)
				require.True(w, lost&^here == 0 || deleted, "%s left the account, and was not saved", id)
			}
		}
		if lost := (before[place{acting.services, id}] | setOf(acting.logs[id])) &^ here; !deleted && action == "prune" {
			require.Zero(w, lost&^anywhere, "the last copy of %s was pruned", id)
		} else if !deleted {
			require.Zero(w, lost, "the laptop lost turns of %s", id)
		}
	}
}

func (w *world) isWithdrawn(h *hub, id string) bool {
	inventory, err := sync.Inventory(w.Context(), h.services.Conn())
	require.NoError(w, err)
	return slices.ContainsFunc(inventory, func(s *chroniclev1.SessionCopies) bool {
		return s.GetSessionId() == id && s.GetWithdrawal() == chroniclev1.Withdrawal_WITHDRAWAL_IN_FORCE
	})
}
