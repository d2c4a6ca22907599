package sync

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/statefile"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// The withdrawals that were asked for on this machine are a file of their own, and hold for every account.

func (s *Syncer) withdrawalsPath() string { return filepath.Join(s.Home, "withdrawn.json") }

func (s *Syncer) withdrawals() (map[string]bool, error) {
	var listed map[string]bool
	if err := statefile.Load(s.withdrawalsPath(), &listed); err != nil {
		return nil, fmt.Errorf("nothing is uploaded until the list of withdrawn sessions is mended or removed: %w", err)
	}
	ids := map[string]bool{}
	maps.Copy(ids, listed)
	return ids, nil
}

// Withdraw stops the uploads of sessions, and has the next Run take them out of the account.
func (s *Syncer) Withdraw(ids []string) error { return s.setWithdrawn(ids, true) }

// UndoWithdrawal lets sessions sync again, from every machine. It changes nothing if the account cannot be told.
func (s *Syncer) UndoWithdrawal(ctx context.Context, ids []string) error {
	if s.Remote != nil {
		if err := s.mark(ctx, ids, true); err != nil {
			return err
		}
	}
	return s.setWithdrawn(ids, false)
}

func (s *Syncer) setWithdrawn(ids []string, withdrawn bool) error {
	listed, err := s.withdrawals()
	if err != nil {
		return err
	}
	for _, id := range ids {
		if listed[id] = true; !withdrawn {
			delete(listed, id)
		}
	}
	// What any account said of these sessions may be out of date, so the next sync asks again.
	for server, st := range s.allStates() {
		for _, a := range st.Accounts {
			if a != nil {
				maps.DeleteFunc(a.Withdrawn, func(id string, _ bool) bool { return slices.Contains(ids, id) })
			}
		}
		if err := statefile.Save(s.statePath(server), st); err != nil {
			return err
		}
	}
	return statefile.Save(s.withdrawalsPath(), listed)
}

// withdraw takes sessions out of the account. The account first stops taking their uploads, so that
// nothing arrives between saving what it has and removing that.
func (s *Syncer) withdraw(ctx context.Context, v survey, reasons map[string]string) error {
	ids := slices.Sorted(maps.Keys(reasons))
	if len(ids) == 0 {
		return nil
	}
	if err := s.mark(ctx, ids, false); err != nil {
		return err
	}
	remote, err := Inventory(ctx, s.Remote)
	if err != nil {
		return err
	}
	ours, theirs := byID(v.local), byID(remote)
	for batch := range slices.Chunk(ids, limits.BatchUploads) {
		for _, id := range batch {
			if err := s.save(ctx, ours[id], theirs[id]); err != nil {
				return fmt.Errorf("session %s stays in the account until what only the account has of it is saved here: %w", id, err)
			}
		}
		if _, err := chroniclev1.NewIngestServiceClient(s.Remote).WithdrawSessions(ctx, &chroniclev1.WithdrawSessionsRequest{Ids: batch}); err != nil {
			return err
		}
		for _, id := range batch {
			v.account.Withdrawn[id] = true
		}
	}
	return nil
}

func (s *Syncer) mark(ctx context.Context, ids []string, undo bool) error {
	for batch := range slices.Chunk(ids, limits.BatchUploads) {
		if _, err := chroniclev1.NewIngestServiceClient(s.Remote).MarkWithdrawn(ctx, &chroniclev1.MarkWithdrawnRequest{Ids: batch, Undo: undo}); err != nil {
			return err
		}
	}
	return nil
}
