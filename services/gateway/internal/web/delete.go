package web

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// deletePage asks whether the visitor means it.
func (s *site) deletePage(ctx context.Context, v *visit) error {
	session, err := s.session(ctx, v)
	if err != nil {
		return err
	}
	v.Title = "Delete this session?"
	return v.show("delete", v.entryOf(session))
}

func (s *site) delete(ctx context.Context, v *visit) error {
	if _, err := chroniclev1.NewIngestServiceClient(s.Services).DeleteSession(ctx, &chroniclev1.DeleteSessionRequest{Id: idOf(v)}); err != nil {
		return err
	}
	return v.redirect("/?done=deleted")
}
