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
	sessions, order := onSession(f), "s.id"
	if !f.Since.IsZero() {
		order = "+s.id" // the plus has SQLite find the period's sessions and sort them, and not go through all in order
	}
	if after != nil {
		sessions = sessions.and(order+" >= ? AND (s.id > ? OR s.owner >= ?)", after.ID, after.ID, after.Owner)
	}
	return transact(ctx, s.reader, func(t *txn) error {
		var pk int64
		var key store.Key
		return t.each(`SELECT pk, owner, id FROM sessions s WHERE `+sessions.sql+` ORDER BY `+order+`, s.owner`, sessions.args, []any{&pk, &key.Owner, &key.ID}, func() error {
			turns := onTurn(f).and("t.counted").and(turnsOf("?"), pk, pk)
			if after != nil && key == (store.Key{Owner: after.Owner, ID: after.ID}) {
				turns = turns.and("t.position > ?", after.Index)
			}
			return t.scanSession(pk, turns, visit)
		})
	})
}

// scanSession visits some of a session's turns in order. It returns errStop if visit has had enough.
func (t *txn) scanSession(pk int64, turns condition, visit func(*chroniclev1.Session, *chroniclev1.Turn) bool) error {
	ids, err := column[int64](t, `SELECT id FROM turns t WHERE `+turns.sql+` ORDER BY position`, turns.args...)
	if err != nil || len(ids) == 0 {
		return err
	}
	session, err := t.session(pk)
	if err != nil {
		return err
	}
	for _, id := range ids {
		turn, err := t.placedTurn(id)
		if err != nil {
			return err
		}
		if !visit(session, turn) {
			return errStop
		}
	}
	return nil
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
