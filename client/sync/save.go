package sync

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/otlp"
)

// save puts in the local store whatever the account has of a session, and this machine lacks.
func (s *Syncer) save(ctx context.Context, ours, theirs *chroniclev1.SessionCopies) error {
	id := theirs.GetSessionId()
	for _, stamp := range theirs.GetCopies() {
		same := func(own *chroniclev1.CopyStamp) bool {
			return copyName(id, own) == copyName(id, stamp) && own.GetTurnsDigest() == stamp.GetTurnsDigest()
		}
		if !slices.ContainsFunc(ours.GetCopies(), same) {
			if _, err := s.download(ctx, parcel{id: id, stamp: stamp}); err != nil {
				return err
			}
		}
	}
	return nil
}

// download stores one of the account's copies here, and reports false if either side has removed the session.
// It stores only the turns that are missing here, since the server may have cut the others shorter.
func (s *Syncer) download(ctx context.Context, c parcel) (bool, error) {
	offset, wanted := c.stamp.GetTurnCount(), map[uint64]bool{}
	down := &carrier{from: s.Remote, to: s.Local, key: c.key()}
	for range 2 {
		upload, err := down.carry(ctx, offset, wanted)
		if status.Code(err) == codes.NotFound {
			return false, nil
		} else if err != nil {
			return false, err
		}
		// A receiver replaces its copy with the spans that it has, so these turns must not go back under its name.
		if saved := upload.GetCopy(); saved.GetSource() == otlp.Source && saved.GetMachine() == otlp.Receiver {
			saved.Machine, saved.Log = s.MachineID, "account"
		}
		results, err := send(ctx, s.Local, false, upload)
		if err != nil {
			return false, err
		}
		switch result := results[0]; result.GetOutcome() {
		case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_STORED:
			return true, nil
		case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_DELETED:
			return false, nil
		case chroniclev1.UploadOutcome_UPLOAD_OUTCOME_INCOMPLETE:
			for _, hash := range result.GetMissingTurnHashes() {
				offset, wanted[hash] = 0, true
			}
		default:
			return false, errors.New(cmp.Or(result.GetReason(), "the local store refused it"))
		}
	}
	return false, errors.New("it changed while it was being read; sync again")
}

// Restore copies sessions from the account into the local store, and returns the ids of those that it had.
func (s *Syncer) Restore(ctx context.Context, ids []string) (restored []string, err error) {
	remote, err := Inventory(ctx, s.Remote)
	if err != nil {
		return nil, err
	}
	theirs := byID(remote)
	for _, id := range ids {
		for _, stamp := range theirs[id].GetCopies() {
			// Another machine's copy is that machine's to keep up to date.
			if stamp.GetMachine() != s.MachineID {
				continue
			}
			if stored, err := s.download(ctx, parcel{id: id, stamp: stamp}); err != nil {
				return slices.Compact(restored), err
			} else if stored {
				restored = append(restored, id)
			}
		}
	}
	return slices.Compact(restored), nil
}
