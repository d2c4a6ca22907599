package accountstore

import (
	"context"
	"fmt"
	"slices"
	"time"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

func figuresKey(key *storagev1.EditionKey) store.RecordKey {
	return weekKey(kindFigures, key.GetWeek().AsTime(), fmt.Sprint(key.GetTopic(), " ", key.GetNumber(), " ", key.GetGroup()))
}

func weeksOf(kind string, tags []string, since, until time.Time) store.RecordQuery {
	return store.RecordQuery{Kind: kind, Any: tags, Since: since.UnixMicro(), Until: until.UnixMicro()}
}

// Rosters returns the rosters of some groups, for the weeks that start in a period.
func (s *Store) Rosters(ctx context.Context, groups []string, since, until time.Time) ([]*storagev1.Roster, error) {
	return all[storagev1.Roster](ctx, s, weeksOf(kindRoster, groups, since, until))
}

// Editions returns what some readers have been shown of the weeks that start in a period. With it
// come the editions that they saw, and all those of some groups.
func (s *Store) Editions(ctx context.Context, groups, readers []string, since, until time.Time) ([]*storagev1.Edition, []*storagev1.Showing, error) {
	// An edition is stored before its showing, so reading in the other order finds every one that is named.
	showings, err := all[storagev1.Showing](ctx, s, weeksOf(kindShowing, readers, since, until))
	if err != nil {
		return nil, nil, err
	}
	editions, err := all[storagev1.Edition](ctx, s, weeksOf(kindFigures, groups, since, until))
	if err != nil {
		return nil, nil, err
	}
	var others []store.RecordKey
	for _, showing := range showings {
		for _, key := range showing.GetEditions() {
			if !slices.Contains(groups, key.GetGroup()) {
				others = append(others, figuresKey(key))
			}
		}
	}
	records, err := s.records.GetRecords(ctx, others...)
	for key := range records {
		edition, err := bodyOf[storagev1.Edition](records, key)
		if err != nil {
			return nil, nil, err
		}
		editions = append(editions, edition)
	}
	return editions, showings, err
}

// AddEditions stores new editions, and then new showings. It fails with store.ErrExists if another
// report has taken any of their numbers meanwhile.
func (s *Store) AddEditions(ctx context.Context, editions []*storagev1.Edition, showings []*storagev1.Showing) error {
	var figures, shown []store.Record
	for _, e := range editions {
		figures = append(figures, record(figuresKey(e.GetKey()), e.GetKey().GetWeek().AsTime(), e, e.GetKey().GetGroup()))
	}
	for _, showing := range showings {
		first := showing.GetEditions()[0]
		week := first.GetWeek().AsTime()
		shown = append(shown, record(weekKey(kindShowing, week, fmt.Sprint(first.GetTopic(), " ", showing.GetNumber(), " ", showing.GetReader())), week, showing, showing.GetReader()))
	}
	for _, records := range [][]store.Record{figures, shown} {
		if len(records) > 0 {
			if err := s.records.AddRecords(ctx, records...); err != nil {
				return err
			}
		}
	}
	return nil
}
