package sqlite

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// Head implements store.Store.
func (s *Store) Head(ctx context.Context, key store.Key) (*storagev1.Head, error) {
	heads, err := s.heads(ctx, `owner = ? AND id = ?`, key.Owner, key.ID)
	if err != nil {
		return nil, err
	}
	if len(heads) == 0 {
		return nil, store.ErrNotFound
	}
	return heads[0], nil
}

// Heads implements store.Store.
func (s *Store) Heads(ctx context.Context, owner, after string, limit int) ([]*storagev1.Head, error) {
	return s.heads(ctx, `owner = ? AND id > ? ORDER BY id LIMIT ?`, owner, after, limit)
}

// Stale implements store.Store.
func (s *Store) Stale(ctx context.Context, filterVersion string, limit int) ([]*storagev1.Head, error) {
	return s.heads(ctx, `filter_version < ?1 OR filter_version > ?1 LIMIT ?2`, filterVersion, limit)
}

func (s *Store) heads(ctx context.Context, where string, args ...any) (heads []*storagev1.Head, err error) {
	err = transact(ctx, s.reader, func(t *txn) error {
		var session, rest []byte
		return t.each(`SELECT session, rest FROM sessions CROSS JOIN heads USING (pk) WHERE `+where, args, []any{&session, &rest}, func() error {
			head, err := decodeHead(session, rest)
			heads = append(heads, head)
			return err
		})
	})
	return heads, err
}

func decodeHead(session, rest []byte) (*storagev1.Head, error) {
	head, err := store.Decode[storagev1.Head](rest)
	if err == nil {
		head.Session, err = store.Decode[chroniclev1.Session](session)
	}
	return head, err
}

// pk returns the number of a session, or zero if there is none.
func (t *txn) pk(key store.Key) (pk int64, err error) {
	_, err = t.one(`SELECT pk FROM sessions WHERE owner = ? AND id = ?`, []any{key.Owner, key.ID}, &pk)
	return pk, err
}

// open returns a session's number and head, creating the session if it is new.
func (t *txn) open(key store.Key) (pk int64, head *storagev1.Head, created bool, err error) {
	if pk, err = t.pk(key); err != nil {
		return 0, nil, false, err
	} else if pk != 0 {
		head, err = t.head(pk)
		return pk, head, false, err
	}
	if err := t.exec(`INSERT INTO sessions (owner, id) VALUES (?, ?)`, key.Owner, key.ID); err != nil {
		return 0, nil, false, err
	}
	_, err = t.one(`SELECT last_insert_rowid()`, nil, &pk)
	return pk, store.NewHead(key), true, err
}

func (t *txn) head(pk int64) (*storagev1.Head, error) {
	var session, rest []byte
	if found, err := t.one(`SELECT session, rest FROM heads WHERE pk = ?`, []any{pk}, &session, &rest); err != nil {
		return nil, err
	} else if !found {
		return nil, fmt.Errorf("%w: session %d has no head", store.ErrCorrupt, pk)
	}
	return decodeHead(session, rest)
}

func (t *txn) session(pk int64) (*chroniclev1.Session, error) {
	var body []byte
	if _, err := t.one(`SELECT session FROM heads WHERE pk = ?`, []any{pk}, &body); err != nil {
		return nil, err
	}
	return store.Decode[chroniclev1.Session](body)
}

// saveHead stores a head, once the session's rows match it.
func (t *txn) saveHead(pk int64, head *storagev1.Head) error {
	session := head.GetSession()
	encoded, err := proto.Marshal(session)
	if err != nil {
		return err
	}
	head.Session = nil
	rest, err := proto.Marshal(head)
	if head.Session = session; err != nil {
		return err
	}
	if err := t.exec(`INSERT OR REPLACE INTO heads VALUES (?, ?, ?)`, pk, encoded, rest); err != nil {
		return err
	}
	var filterVersion any
	if len(head.GetCopies()) > 0 {
		filterVersion = head.GetFilterVersion()
	}
	return t.exec(`UPDATE sessions SET visible = ?2, agent = ?3, end_time = ?4, digest = ?5, filter_version = ?6, home = ?7,
		(counted_turns, last_turn_time) = (SELECT count(*), max(time) FROM turns t WHERE `+turnsOf("?1")+` AND counted)
		WHERE pk = ?1`,
		pk, session.GetTurnCount() > 0, session.GetAgent(), session.GetEndTime().AsTime().UnixMilli(), headDigest(encoded, rest), filterVersion, head.GetSoleRepository())
}
