package accounts

import (
	"context"
	"time"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// The kinds of record that teams' reports need. The id of each is its week and whose it is, and its time is the week's start.
const (
	kindRoster = "roster"
	kindTips   = "tips"
)

func weekKey(kind string, week time.Time, name string) store.RecordKey {
	return key(kind, week.Format(time.DateOnly)+" "+name)
}

// Everyone returns all the users.
func (b *Book) Everyone(ctx context.Context) ([]*chroniclev1.User, error) {
	return all[chroniclev1.User](ctx, b, store.RecordQuery{Kind: kindUser})
}

// Rosters returns the rosters of some groups, or else of all, for the weeks that start in a period.
func (b *Book) Rosters(ctx context.Context, groups []string, since, until time.Time) ([]*storagev1.Roster, error) {
	return all[storagev1.Roster](ctx, b, store.RecordQuery{Kind: kindRoster, Any: groups, Since: since.UnixMicro(), Until: until.UnixMicro()})
}

// PutRosters adds or replaces rosters.
func (b *Book) PutRosters(ctx context.Context, rosters []*storagev1.Roster) error {
	if len(rosters) == 0 {
		return nil
	}
	records := make([]store.Record, len(rosters))
	for i, r := range rosters {
		records[i] = record(weekKey(kindRoster, r.GetWeek().AsTime(), r.GetGroup()), r.GetWeek().AsTime(), r, r.GetGroup())
	}
	return b.records.PutRecords(ctx, records...)
}

// NoteTips keeps a person's tips for a week, in place of any before.
func (b *Book) NoteTips(ctx context.Context, week time.Time, note *storagev1.TipNote) error {
	return b.records.PutRecords(ctx, record(weekKey(kindTips, week, note.GetUser()), week, note, userTag(note.GetUser())))
}

// Tips returns everyone's tips for a week.
func (b *Book) Tips(ctx context.Context, week time.Time) ([]*storagev1.TipNote, error) {
	return all[storagev1.TipNote](ctx, b, store.RecordQuery{Kind: kindTips, Since: week.UnixMicro(), Until: week.UnixMicro() + 1})
}

// ForgetWeeks deletes the rosters and tips of the weeks that start before a time.
func (b *Book) ForgetWeeks(ctx context.Context, before time.Time) error {
	for _, kind := range []string{kindRoster, kindTips} {
		if err := b.deleteAll(ctx, store.RecordQuery{Kind: kind, Until: before.UnixMicro()}); err != nil {
			return err
		}
	}
	return nil
}
