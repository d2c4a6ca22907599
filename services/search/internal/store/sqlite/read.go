package sqlite

import (
	"context"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Turns implements store.Store.
func (s *Store) Turns(ctx context.Context, key store.Key, hashes []uint64) (turns []*chroniclev1.Turn, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		pk, err := t.pk(key)
		if err != nil {
			return err
		}
		r := &rows{t: t, pk: pk}
		if _, err := r.States(ctx); err != nil {
			return err
		}
		turns, err = r.Load(ctx, hashes)
		return err
	})
	return turns, err
}

// IDs implements store.Store.
func (s *Store) IDs(ctx context.Context, owner, prefix string, limit int) (ids []string, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		ids, err = column[string](t, `SELECT id FROM sessions WHERE owner = ?1 AND id >= ?2 AND id < ?2 || char(1114111) AND +visible ORDER BY id LIMIT ?3`, owner, prefix, limit)
		return err
	})
	return ids, err
}

// Sessions implements store.Store.
func (s *Store) Sessions(ctx context.Context, f store.Filter, after *store.SessionCursor, limit int) (sessions []*chroniclev1.Session, err error) {
	where := onSession(f)
	if after != nil {
		where = where.and("s.end_time <= ? AND (s.end_time < ? OR (s.id, s.owner) > (?, ?))", after.End, after.End, after.ID, after.Owner)
	}
	if turn := onTurn(f); f.SelectsTurns() {
		where = where.and("EXISTS (SELECT 1 FROM turns t WHERE "+turnsOf("s.pk")+" AND "+turn.sql+")", turn.args...)
	}
	err = transact(ctx, s.reader, func(t *txn) error {
		var body []byte
		return t.each(`SELECT session FROM sessions s CROSS JOIN heads USING (pk) WHERE `+where.sql+` ORDER BY s.end_time DESC, s.id, s.owner LIMIT ?`,
			append(where.args, limit), []any{&body}, func() error {
				session, err := store.Decode[chroniclev1.Session](body)
				sessions = append(sessions, session)
				return err
			})
	})
	return sessions, err
}

// Scan implements store.Store.
func (s *Store) Scan(ctx context.Context, f store.Filter, after *store.TurnCursor, visit func(*chroniclev1.Session, *chroniclev1.Turn) bool) error {
	where := onCountedTurn(f)
	if after != nil {
		where = where.and("s.id >= ? AND (s.id, s.owner, t.position) > (?, ?, ?)", after.ID, after.ID, after.Owner, after.Index)
	}
	return transact(ctx, s.reader, func(t *txn) error {
		var session *chroniclev1.Session
		var id, pk int64
		return t.each(`SELECT t.id FROM sessions s CROSS JOIN turns t WHERE `+where.sql+` ORDER BY s.id, s.owner, t.position`, where.args, []any{&id}, func() (err error) {
			if pk != id>>sessionShift {
				pk = id >> sessionShift
				if session, err = t.session(pk); err != nil {
					return err
				}
			}
			turn, err := t.placedTurn(id)
			if err == nil && !visit(session, turn) {
				return errStop
			}
			return err
		})
	})
}

// Stats implements store.Store.
func (s *Store) Stats(ctx context.Context, f store.Filter) (*chroniclev1.GetStatsResponse, error) {
	where := onSession(f).and("s.counted_turns > 0")
	query := `SELECT agent, count(*), sum(counted_turns), max(last_turn_time), sum(digest & 0xffffffff) FROM sessions s`
	if f.SelectsTurns() {
		where = onCountedTurn(f)
		query = `SELECT agent, count(DISTINCT pk), count(*), max(time), sum((s.digest & 0xffffffff) + (t.digest & 0xffffffff)) FROM sessions s CROSS JOIN turns t`
	}
	stats := &chroniclev1.GetStatsResponse{AgentSessions: map[string]int32{}}
	err := transact(ctx, s.reader, func(t *txn) error {
		var agent string
		var sessions, turns int32
		var last, sum int64
		return t.each(query+" WHERE "+where.sql+" GROUP BY agent", where.args, []any{&agent, &sessions, &turns, &last, &sum}, func() error {
			stats.AgentSessions[agent] = sessions
			stats.SessionCount += sessions
			stats.TurnCount += turns
			stats.Fingerprint += uint64(sum)
			if at := time.UnixMilli(last); stats.GetLastTurnTime() == nil || at.After(stats.GetLastTurnTime().AsTime()) {
				stats.LastTurnTime = timestamppb.New(at)
			}
			return nil
		})
	})
	return stats, err
}
