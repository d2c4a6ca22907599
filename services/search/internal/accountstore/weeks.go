package accountstore

import (
	"context"
	"time"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// The kinds of record that teams' reports need. The id of each is its week and whose it is, and its time is the week's start.
const (
	kindRoster  = "roster"
	kindFigures = "figures" // an edition
	kindShowing = "showing"
	kindTips    = "tips"
)

func weekKey(kind string, week time.Time, name string) store.RecordKey {
	return key(kind, week.Format(time.DateOnly)+" "+name)
}

// Everyone returns all the users.
func (s *Store) Everyone(ctx context.Context) ([]*chroniclev1.User, error) {
	return all[chroniclev1.User](ctx, s, store.RecordQuery{Kind: kindUser})
}

// NoteTips keeps a person's tips for a week, in place of any before.
func (s *Store) NoteTips(ctx context.Context, week time.Time, note *storagev1.TipNote) error {
	return s.records.PutRecords(ctx, record(weekKey(kindTips, week, note.GetUser()), week, note, userTag(note.GetUser())))
}

// Tips returns everyone's tips for a week.
func (s *Store) Tips(ctx context.Context, week time.Time) ([]*storagev1.TipNote, error) {
	return all[storagev1.TipNote](ctx, s, store.RecordQuery{Kind: kindTips, Since: week.UnixMicro(), Until: week.UnixMicro() + 1})
}

// ForgetWeeks deletes all that is kept of the weeks that start before a time.
func (s *Store) ForgetWeeks(ctx context.Context, before time.Time) error {
	for _, kind := range []string{kindRoster, kindShowing, kindFigures, kindTips} {
		if err := s.deleteAll(ctx, store.RecordQuery{Kind: kind, Until: before.UnixMicro()}); err != nil {
			return err
		}
	}
	return nil
}
