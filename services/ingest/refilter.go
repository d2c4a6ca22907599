package ingest

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Refilter puts everything that was stored under other secret rules through the current ones, and
// returns how many secrets that found. It can be stopped at any point, and is safe on several replicas.
func (s *Service) Refilter(ctx context.Context) (masked int, err error) {
	ctx = s.asIngest(ctx)
	// The spans go first, or the next fold would bring their old text back.
	if masked, err = s.refilterSpans(ctx); err != nil {
		return masked, err
	}
	var previous *chroniclev1.ListStaleCopiesResponse
	for {
		stale, err := s.store.ListStaleCopies(ctx, &chroniclev1.ListStaleCopiesRequest{FilterVersion: s.filter.Version()})
		if err != nil || len(stale.GetCopies()) == 0 {
			return masked, err
		}
		var found int32
		for _, c := range stale.GetCopies() {
			found += s.filter.Copy(c.GetUpload().GetCopy())
			for _, turn := range c.GetUpload().GetTurns() {
				found += s.filter.Turn(turn)
			}
		}
		if proto.Equal(stale, previous) {
			return masked, errors.New("the store does not take the filtered copies")
		}
		if _, err := s.store.RewriteCopies(ctx, &chroniclev1.RewriteCopiesRequest{Copies: stale.GetCopies(), Erase: found > 0 || !s.filter.Keep.Messages}); err != nil {
			return masked, err
		}
		masked, previous = masked+int(found), stale
		s.secrets.Add(ctx, int64(found))
	}
}
