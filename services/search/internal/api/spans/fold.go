package spans

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/otlp"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// foldAttempts is how often a fold may lose to another before the exporter is told to come back.
const foldAttempts = 20

// fold makes a session's copy match its spans. It reads the head before the spans and writes only if the
// copy is still that head's, so a fold of fewer spans never replaces a fold of more.
func (s *Service) fold(ctx context.Context, key store.Key) error {
	var wanted *chroniclev1.Copy
	for range foldAttempts {
		head, err := s.headOrNone(ctx, key)
		stored := store.FindCopy(head, otlp.Source, otlp.Receiver, "")
		if err != nil || head.GetDeleted() || store.IsWithdrawn(head) || stored != nil && proto.Equal(stored.GetCopy(), wanted) {
			return err
		}
		spans, err := s.store.FindSpans(ctx, store.SpanQuery{Owner: key.Owner, Sessions: []string{key.ID}}, 2*otlp.SessionSpans)
		if err != nil {
			return err
		}
		upload := folded(key.ID, spans, stored.GetCopy().GetTurnHashes())
		if upload == nil {
			return nil
		}
		w, err := store.NewWrite(key.Owner, upload)
		if err != nil {
			return err
		}
		wanted, w.IfDigest, w.IfAbsent = upload.GetCopy(), stored.GetDigest(), stored == nil
		results, err := s.store.Put(ctx, []*store.Write{w}, store.PutOptions{})
		if err != nil {
			return err
		}
		if results[0].GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED {
			return status.Error(codes.FailedPrecondition, results[0].GetReason())
		}
	}
	return fmt.Errorf("%w: other writers keep changing the session", store.ErrUnavailable)
}

// folded returns the upload that some spans make, less the turns that the store has, or nil if they make no turn.
func folded(id string, spans []*chroniclev1.Span, stored []uint64) *chroniclev1.Upload {
	session, turns := otlp.Fold(id, spans)
	if len(turns) == 0 {
		return nil
	}
	c := &chroniclev1.Copy{
		Source: otlp.Source, Machine: otlp.Receiver, Fidelity: chroniclev1.Fidelity_FIDELITY_TELEMETRY, Session: session,
		FilterVersion: turns[0].GetFilterVersion(),
	}
	upload, known, listed := &chroniclev1.Upload{Copy: c}, map[uint64]bool{}, map[uint64]bool{}
	for _, hash := range stored {
		known[hash] = true
	}
	for _, turn := range turns {
		// Without their text, two turns can be alike in every way.
		for turn.Hash = store.Digest(turn) | 1; listed[turn.Hash]; {
			turn.Hash += 2
		}
		if listed[turn.Hash], c.TurnHashes = true, append(c.TurnHashes, turn.Hash); !known[turn.Hash] {
			upload.Turns = append(upload.Turns, turn)
		}
		if turn.GetFilterVersion() != c.GetFilterVersion() {
			c.FilterVersion = "mixed"
		}
	}
	return upload
}

func (s *Service) headOrNone(ctx context.Context, key store.Key) (*storagev1.Head, error) {
	head, err := s.store.Head(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return head, err
}
