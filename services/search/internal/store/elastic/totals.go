package elastic

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
	fastjson "github.com/goccy/go-json"

	"github.com/chronicle/chronicle/internal/pricing"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

const (
	// ownersPerQuery is small enough that their sums mostly fit one page. Every page visits all their lines again.
	ownersPerQuery = 100
	// bucketsPerPage is well within the engine's default limit, which counts the ranges too.
	bucketsPerPage = 20_000
)

// A meterKey is what lines are grouped by. It is one term, since that is quicker to group by than five fields.
type meterKey struct {
	Owner string        `json:"o"`
	Agent string        `json:"a"`
	Week  int64         `json:"w"`
	Model string        `json:"m"`
	Terms pricing.Terms `json:"t"`
}

// meterOf returns a nested document for each of a row's lines, without the figures that are zero.
func meterOf(owner string, row *store.Row) []object {
	lines, week := row.Meter()
	documents := make([]object, len(lines))
	for i, line := range lines {
		key, _ := json.Marshal(meterKey{owner, row.Agent, week, line.Model, line.Terms}) // strings and numbers always encode
		documents[i] = object{"key": string(key), "size": line.Size}
		for figure, value := range line.Figures {
			if value != 0 {
				documents[i][pricing.FigureNames[figure]] = value
			}
		}
	}
	return documents
}

func summed(q store.SumQuery, owners []string) object {
	return allOf(append(onTurns(store.Filter{Since: q.Since, Until: q.Until}), term("counted", true), terms("owner", owners))...)
}

// Sums implements store.Totals. It does not consult heads, so the rows of a write that was cut
// short count until Sweep has finished it.
func (s *Store) Sums(ctx context.Context, q store.SumQuery, thresholds []int64) (sums []store.Sum, err error) {
	figures := object{}
	for _, name := range pricing.FigureNames {
		figures[name] = object{"sum": object{"field": "meter." + name}}
	}
	ranges := []object{{"from": 0}}
	for i, threshold := range thresholds {
		ranges[i]["to"], ranges = threshold+1, append(ranges, object{"from": threshold + 1})
	}
	size := bucketsPerPage / (1 + len(ranges))
	for owners := range slices.Chunk(q.Owners, ownersPerQuery) {
		groups := object{"size": size, "sources": []object{{"key": object{"terms": object{"field": "meter.key"}}}}}
		query := object{"size": 0, "query": summed(q, owners), "aggs": object{"lines": object{
			"nested": object{"path": "meter"},
			"aggs": object{"inner": object{"composite": groups, "aggs": object{
				"sizes": object{"range": object{"field": "meter.size", "ranges": ranges}, "aggs": figures},
			}}},
		}}}
		for more := true; more; {
			reply, err := search[struct{}](ctx, s, target{index: s.sessions}, query)
			if err != nil {
				return nil, err
			}
			page := reply.Aggregations["lines"].Inner
			if page == nil || page.Buckets == nil {
				return nil, fmt.Errorf("%w: the reply has no sums", store.ErrUnavailable)
			}
			var buckets []sumBucket
			if err := fastjson.Unmarshal(page.Buckets, &buckets); err != nil {
				return nil, err
			}
			for _, bucket := range buckets {
				if sums, err = bucket.appendTo(sums); err != nil {
					return nil, err
				}
			}
			more, groups["after"] = len(buckets) == size, page.AfterKey
		}
	}
	return sums, nil
}

// A sumBucket is the lines with one key, by range of size.
type sumBucket struct {
	Key   struct{ Key string }
	Sizes struct{ Buckets []json.RawMessage }
}

func (b sumBucket) appendTo(sums []store.Sum) ([]store.Sum, error) {
	var key meterKey
	if err := fastjson.Unmarshal([]byte(b.Key.Key), &key); err != nil {
		return nil, fmt.Errorf("%w: %w", store.ErrCorrupt, err)
	}
	for _, encoded := range b.Sizes.Buckets {
		var size struct {
			From  float64
			Count int `json:"doc_count"`
		}
		if err := fastjson.Unmarshal(encoded, &size); err != nil {
			return nil, err
		} else if size.Count == 0 {
			continue
		}
		var fields map[string]json.RawMessage
		if err := fastjson.Unmarshal(encoded, &fields); err != nil {
			return nil, err
		}
		sum := store.Sum{Owner: key.Owner, Agent: key.Agent, Week: key.Week}
		sum.Kind = pricing.Kind{Model: key.Model, Terms: key.Terms, Size: int64(size.From)}
		for i, name := range pricing.FigureNames {
			var figure struct{ Value float64 }
			if err := fastjson.Unmarshal(fields[name], &figure); err != nil {
				return nil, err
			}
			sum.Figures[i] = figure.Value
		}
		sums = append(sums, sum)
	}
	return sums, nil
}

// SumsFingerprint implements store.Totals.
func (s *Store) SumsFingerprint(ctx context.Context, q store.SumQuery) (fingerprint uint64, err error) {
	const owners = 10 * ownersPerQuery
	for chunk := range slices.Chunk(q.Owners, owners) {
		groups := object{"size": sessionsPerPage, "sources": []object{
			{"owner": object{"terms": object{"field": "owner"}}}, {"agent": object{"terms": object{"field": "agent"}}},
		}}
		query := object{"size": 0, "query": summed(q, chunk), "aggs": object{
			"owners": object{"composite": groups, "aggs": object{"digest": object{"sum": object{"field": "digest"}}}},
		}}
		for more := true; more; {
			reply, err := search[struct{}](ctx, s, target{index: s.sessions}, query)
			if err != nil {
				return 0, err
			}
			var buckets []struct {
				Key    struct{ Owner, Agent string }
				Count  uint64 `json:"doc_count"`
				Digest struct{ Value float64 }
			}
			if err := fastjson.Unmarshal(reply.Aggregations["owners"].Buckets, &buckets); err != nil {
				return 0, err
			}
			for _, b := range buckets {
				fingerprint += store.DigestOf(xxhash.Sum64String(b.Key.Owner), xxhash.Sum64String(b.Key.Agent), b.Count, uint64(b.Digest.Value))
			}
			more, groups["after"] = len(buckets) == sessionsPerPage, reply.Aggregations["owners"].AfterKey
		}
	}
	return fingerprint, nil
}
