package insights

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/session/filter"
)

const day = 24 * time.Hour

// A window is the turns that a report covers. Its instants are resolved once, so that every call
// to the search service asks about the same turns.
type window struct {
	period.Period
	// end is Until or, if that is open, the time of the request.
	end time.Time
	// rest is the request's filter without its period.
	rest filter.Fields
	// scope is empty for the caller's own turns. Any other has only the sessions that are shared in it.
	scope string
}

// window resolves a request's filters. A period with no start gets the given length.
func (s *Service) window(request filter.Request, length time.Duration) (window, error) {
	now := s.now()
	p, err := period.Parse(request, now)
	if err != nil {
		return window{}, invalid(err)
	}
	w := window{Period: p.OrLast(length, now), end: cmp.Or(p.Until, now), rest: filter.Of(request)}
	w.rest.Since, w.rest.Until, w.rest.Tz = "", "", ""
	if epoch := time.Unix(0, 0); w.Since.Before(epoch) {
		w.Since = epoch // there is no history before it, and a timestamp cannot hold every year
	}
	if w.Since.After(w.end) {
		return window{}, invalid(fmt.Errorf("the period is empty: it starts at %s and ends at %s", w.Since.Format(time.RFC3339), w.end.Format(time.RFC3339)))
	}
	return w, nil
}

// before returns the window from since to the start of w.
func (w window) before(since time.Time) window {
	w.Since, w.Until, w.end = since, w.Since, w.Since
	return w
}

// previous returns the window of the same length that ends where w starts.
func (w window) previous() window {
	return w.before(w.Since.Add(-max(w.end.Sub(w.Since), time.Second)))
}

func (w window) period() *chroniclev1.Period {
	return &chroniclev1.Period{StartTime: timestamppb.New(w.Since), EndTime: timestamppb.New(w.end)}
}

func (w window) fields() filter.Fields {
	f := w.rest
	f.Since, f.Until = instant(w.Since), instant(w.Until)
	return f
}

func (s *Service) stats(ctx context.Context, w window) (*chroniclev1.GetStatsResponse, error) {
	return s.search.GetStats(ctx, filter.Apply(w.fields(), &chroniclev1.GetStatsRequest{Scope: w.scope, SharedOnly: w.scope != ""}))
}

func (w window) listing() *chroniclev1.ListTurnsRequest {
	return filter.Apply(w.fields(), &chroniclev1.ListTurnsRequest{Scope: w.scope, SharedOnly: w.scope != ""})
}

func instant(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func invalid(err error) error { return status.Error(codes.InvalidArgument, err.Error()) }
