package elastic

import (
	"context"
	"time"

	fastjson "github.com/goccy/go-json"
	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// sessionsPerPage is how many sessions one request counts. The engine's own distinct count is
// only an estimate.
const sessionsPerPage = 10_000

// Stats implements store.Store. It adds up each session's counted turns together with its head,
// so the fingerprint covers exactly the sessions that have such a turn.
func (s *Store) Stats(ctx context.Context, f store.Filter) (*chroniclev1.GetStatsResponse, error) {
	groups := object{"size": sessionsPerPage, "sources": []object{
		{"session": object{"terms": object{"field": "session"}}}, {"agent": object{"terms": object{"field": "agent"}}},
	}}
	query := object{
		"size":  0,
		"query": allOf(readable(f), anyOf(allOf(append(onTurns(f), term("counted", true))...), allOf(onHeads(f)...))),
		"aggs": object{
			"last": object{"max": object{"field": "time"}},
			"sessions": object{"composite": groups, "aggs": object{
				"digest": object{"sum": object{"field": "digest"}}, "turns": object{"value_count": object{"field": "time"}},
			}},
		},
	}
	stats := &chroniclev1.GetStatsResponse{AgentSessions: map[string]int32{}}
	for {
		reply, err := search[struct{}](ctx, s, s.within(f), query)
		if err != nil {
			return nil, err
		}
		var sessions []struct {
			Key           struct{ Agent string }
			Count         int `json:"doc_count"`
			Digest, Turns struct{ Value float64 }
		}
		if err := fastjson.Unmarshal(reply.Aggregations["sessions"].Buckets, &sessions); err != nil {
			return nil, err
		}
		for _, session := range sessions {
			// One document more than there are turns is the head. Rows without one are not visible.
			if turns := int(session.Turns.Value); turns > 0 && session.Count > turns {
				stats.SessionCount++
				stats.AgentSessions[session.Key.Agent]++
				stats.TurnCount += int32(turns)
				stats.Fingerprint += uint64(session.Digest.Value)
				stats.LastTurnTime = timestamppb.New(time.UnixMilli(int64(reply.Aggregations["last"].Value)))
			}
		}
		if len(sessions) < sessionsPerPage {
			return stats, nil
		}
		groups["after"] = reply.Aggregations["sessions"].AfterKey
	}
}
