package sqlite

import (
	"context"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/index/query"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Occurrences implements store.Recall.
func (s *Store) Occurrences(ctx context.Context, clauses []query.Clause, f store.Filter) (store.Occurrences, error) {
	found := store.Occurrences{Sessions: make([]int, len(clauses))}
	err := transact(ctx, s.reader, func(t *txn) error {
		keys, err := t.keysIn(f)
		if err != nil {
			return err
		}
		places := map[int64]int{}
		for i, clause := range clauses {
			ids, err := t.rowsWith(clause, f)
			if err != nil {
				return err
			}
			var last int64
			for _, id := range ids {
				key, allowed := keys[id>>sessionShift]
				if !allowed {
					continue
				}
				if id>>sessionShift != last {
					last = id >> sessionShift
					found.Sessions[i]++
				}
				place, known := places[id]
				if !known {
					place, places[id] = len(found.Turns), len(found.Turns)
					found.Turns = append(found.Turns, store.Occurrence{TurnAddress: store.TurnAddress{Key: key, Row: id}})
				}
				found.Turns[place].Clauses |= 1 << i
			}
		}
		return nil
	})
	return found, err
}

// keysIn returns the keys of the sessions that pass the filter's tests of a session, by pk.
func (t *txn) keysIn(f store.Filter) (map[int64]store.Key, error) {
	keys, where := map[int64]store.Key{}, onSession(f)
	var pk int64
	var key store.Key
	return keys, t.each(`SELECT pk, owner, id FROM sessions s WHERE `+where.sql, where.args, []any{&pk, &key.Owner, &key.ID}, func() error {
		keys[pk] = key
		return nil
	})
}

// Fetch implements store.Recall.
func (s *Store) Fetch(ctx context.Context, model string, f store.Filter, wanted []store.TurnAddress) (turns []store.Placed, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		var ids []int64
		for _, at := range wanted {
			var soleRepository string
			found, err := t.one(`SELECT home FROM sessions s CROSS JOIN turns t WHERE s.owner = ? AND s.id = ? AND t.id = ? AND t.id >> 32 = s.pk AND t.counted`,
				[]any{at.Owner, at.ID, at.Row}, &soleRepository)
			if err != nil {
				return err
			}
			if found && f.Allows(at.Key, soleRepository) {
				ids = append(ids, at.Row)
			}
		}
		turns, err = t.placed(model, ids)
		return err
	})
	return turns, err
}

// placed loads rows that exist.
func (t *txn) placed(model string, ids []int64) (turns []store.Placed, err error) {
	sessions := map[int64]*chroniclev1.Session{}
	for _, id := range ids {
		pk := id >> sessionShift
		if sessions[pk] == nil {
			if sessions[pk], err = t.session(pk); err != nil {
				return nil, err
			}
		}
		p := store.Placed{TurnAddress: store.TurnAddress{Key: store.KeyOf(sessions[pk]), Row: id}, Session: sessions[pk]}
		if p.Turn, err = t.placedTurn(id); err != nil {
			return nil, err
		}
		var digest int64
		if _, err := t.one(`SELECT digest, data FROM turns t LEFT JOIN vectors v ON v.id = t.id AND v.model = ? WHERE t.id = ?`, []any{model, id}, &digest, &p.Vectors); err != nil {
			return nil, err
		}
		p.Digest = uint64(digest)
		turns = append(turns, p)
	}
	return turns, nil
}
