package sqlite

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// meterOf returns a list with [week, model, terms, size, figures] for each of a row's lines.
func meterOf(row *store.Row) string {
	lines, week := row.Meter()
	records := make([][5]any, len(lines))
	for i, line := range lines {
		records[i] = [5]any{week, line.Model, line.Terms, line.Size, line.Figures}
	}
	encoded, _ := json.Marshal(records) // ingest lets only finite numbers through
	return string(encoded)
}

func onSummed(q store.SumQuery) condition {
	return condition{sql: turnsOf("s.pk") + " AND s.visible AND t.counted"}.
		and("s.owner IN (SELECT value FROM json_each(?))", list(q.Owners)).
		and("s.end_time >= ? AND t.time >= ? AND t.time < ?", q.Since.UnixMilli(), q.Since.UnixMilli(), q.Until.UnixMilli())
}

// Sums implements store.Totals.
func (s *Store) Sums(ctx context.Context, q store.SumQuery, thresholds []int64) (sums []store.Sum, err error) {
	var sum store.Sum
	var query strings.Builder
	query.WriteString(`SELECT s.owner, s.agent, line.value ->> 0, line.value ->> 1, line.value ->> 2, CASE WHEN line.value ->> 3 = 0 THEN 0
		ELSE (SELECT coalesce(max(value) + 1, 0) FROM json_each(?) WHERE value < line.value ->> 3) END`)
	into := []any{&sum.Owner, &sum.Agent, &sum.Week, &sum.Model, &sum.Terms, &sum.Size}
	for i := range pricing.FigureNames {
		fmt.Fprintf(&query, ", total(line.value ->> '$[4][%d]')", i)
		into = append(into, &sum.Figures[i])
	}
	where := onSummed(q)
	query.WriteString(` FROM sessions s CROSS JOIN turns t CROSS JOIN json_each(t.meter) line WHERE ` + where.sql + ` GROUP BY 1, 2, 3, 4, 5, 6`)
	err = transact(ctx, s.reader, func(t *txn) error {
		return t.each(query.String(), append([]any{list(thresholds)}, where.args...), into, func() error {
			sums = append(sums, sum)
			return nil
		})
	})
	return sums, err
}

// SumsFingerprint implements store.Totals.
func (s *Store) SumsFingerprint(ctx context.Context, q store.SumQuery) (fingerprint uint64, err error) {
	where := onSummed(q)
	err = transact(ctx, s.reader, func(t *txn) error {
		var owner, agent string
		var turns, digests uint64
		return t.each(`SELECT s.owner, s.agent, count(*), sum(t.digest & 0xffffffff) FROM sessions s CROSS JOIN turns t WHERE `+where.sql+` GROUP BY 1, 2`,
			where.args, []any{&owner, &agent, &turns, &digests}, func() error {
				fingerprint += store.DigestOf(xxhash.Sum64String(owner), xxhash.Sum64String(agent), turns, digests)
				return nil
			})
	})
	return fingerprint, err
}
