package journal

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
)

// AddSessions adds turns to their sessions. A turn replaces the one that began at the same time, and the others
// stay, since what a log once said remains true when the log is cut short.
func (j *Journal) AddSessions(ctx context.Context, sessions []*storagev1.JournalSession) error {
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		var statements [3]*sql.Stmt
		for i, query := range []string{
			"SELECT body FROM turns WHERE session = ?",
			`INSERT INTO sessions (id, start_time, end_time) VALUES (?, ?, ?)
			 ON CONFLICT DO UPDATE SET start_time = excluded.start_time, end_time = excluded.end_time, changes = changes + 1`,
			"INSERT OR REPLACE INTO turns VALUES (?, ?)",
		} {
			statement, err := tx.PrepareContext(ctx, query)
			if err != nil {
				return err
			}
			defer statement.Close()
			statements[i] = statement
		}
		for _, session := range sessions {
			if err := addSession(ctx, session, statements[0], statements[1], statements[2]); err != nil {
				return err
			}
		}
		return nil
	})
}

func addSession(ctx context.Context, session *storagev1.JournalSession, load, putSession, putTurns *sql.Stmt) error {
	var body []byte
	if err := load.QueryRowContext(ctx, session.GetId()).Scan(&body); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	old := &storagev1.JournalSession{}
	if err := proto.Unmarshal(body, old); err != nil {
		return err
	}
	starts := map[int64]bool{}
	for _, turn := range session.GetTurns() {
		starts[turn.GetStart()] = true
	}
	turns := append(slices.DeleteFunc(old.GetTurns(), func(turn *storagev1.JournalTurn) bool { return starts[turn.GetStart()] }), session.GetTurns()...)
	slices.SortStableFunc(turns, func(a, b *storagev1.JournalTurn) int { return cmp.Compare(a.GetStart(), b.GetStart()) })
	body, err := proto.Marshal(&storagev1.JournalSession{Id: session.GetId(), Agent: session.GetAgent(), Turns: turns})
	if err != nil {
		return err
	}
	if _, err := putSession.ExecContext(ctx, session.GetId(), turns[0].GetStart(), turns[len(turns)-1].GetEnd()); err != nil {
		return err
	}
	_, err = putTurns.ExecContext(ctx, session.GetId(), body)
	return err
}

// Sessions returns the sessions that were active between two times.
func (j *Journal) Sessions(ctx context.Context, from, to int64) ([]*storagev1.JournalSession, error) {
	return j.sessions(ctx, "end_time >= ? AND start_time <= ?", from, to)
}

// Editing returns the sessions that may have edits in a working tree: those that ended at a time or later, and
// older ones that are known to.
func (j *Journal) Editing(ctx context.Context, from int64) ([]*storagev1.JournalSession, error) {
	return j.sessions(ctx, "end_time >= ? OR watched != ''", from)
}

// Session returns a session, or nil if the journal has none with that id.
func (j *Journal) Session(ctx context.Context, id string) (*storagev1.JournalSession, error) {
	found, err := j.sessions(ctx, "id = ?", id)
	return append(found, nil)[0], err
}

func (j *Journal) sessions(ctx context.Context, condition string, args ...any) (sessions []*storagev1.JournalSession, err error) {
	err = j.each(ctx, func(rows *sql.Rows) error {
		var body sql.RawBytes
		session := &storagev1.JournalSession{}
		sessions = append(sessions, session)
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return proto.Unmarshal(body, session)
	}, "SELECT body FROM sessions JOIN turns ON session = id WHERE "+condition+" ORDER BY start_time, id", args...)
	return sessions, err
}

// SessionIDs returns the id of every session.
func (j *Journal) SessionIDs(ctx context.Context) (ids []string, err error) {
	err = j.each(ctx, func(rows *sql.Rows) error {
		ids = append(ids, "")
		return rows.Scan(&ids[len(ids)-1])
	}, "SELECT id FROM sessions")
	return ids, err
}

// Forget removes sessions, and their fingerprints with them.
func (j *Journal) Forget(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, id := range ids {
			if _, err := tx.ExecContext(ctx, "DELETE FROM sessions WHERE id = ?", id); err != nil {
				return err
			}
		}
		return nil
	})
}

// A Status says how current the notes on a session are.
type Status struct {
	ID         string
	Start, End int64
	// Outdated is true if the session or its clones have changed since the notes were made.
	Outdated bool
	// Digest is that of the notes.
	Digest uint64
	// Watched lists the files whose change may change the notes, and WatchedDigest is their
	// indexer.StatDigest from when the notes were made.
	Watched       []string
	WatchedDigest uint64

	changes int64
}

// Unsettled returns the status of each session whose notes are out of date or depend on a working tree, the latest first.
func (j *Journal) Unsettled(ctx context.Context) (all []*Status, err error) {
	const columns = "SELECT id, start_time, end_time, changes > noted, changes, digest, watched, watched_stamp FROM sessions"
	err = j.each(ctx, func(rows *sql.Rows) error {
		var s Status
		var digest, watchedDigest int64
		var watched string
		err := rows.Scan(&s.ID, &s.Start, &s.End, &s.Outdated, &s.changes, &digest, &watched, &watchedDigest)
		s.Digest, s.WatchedDigest, s.Watched = uint64(digest), uint64(watchedDigest), strings.FieldsFunc(watched, func(r rune) bool { return r == '\n' })
		all = append(all, &s)
		return err
	}, columns+" WHERE changes > noted UNION "+columns+" WHERE watched != '' ORDER BY end_time DESC")
	return all, err
}

// SetStatus keeps statuses that Unsettled gave. A session that has changed since then stays out of date.
func (j *Journal) SetStatus(ctx context.Context, statuses []*Status) error {
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		update, err := tx.PrepareContext(ctx, "UPDATE sessions SET noted = ?, digest = ?, watched = ?, watched_stamp = ? WHERE id = ?")
		if err != nil {
			return err
		}
		defer update.Close()
		for _, s := range statuses {
			noted := s.changes
			if s.Outdated {
				noted--
			}
			if _, err := update.ExecContext(ctx, noted, int64(s.Digest), strings.Join(s.Watched, "\n"), int64(s.WatchedDigest), s.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// ResendAll marks every session's notes as missing from the store.
func (j *Journal) ResendAll(ctx context.Context) error {
	_, err := j.db.ExecContext(ctx, "UPDATE sessions SET changes = changes + 1, digest = 0")
	return err
}

// OutdateAll marks every session's notes as out of date.
func (j *Journal) OutdateAll(ctx context.Context) error {
	_, err := j.db.ExecContext(ctx, "UPDATE sessions SET changes = changes + 1")
	return err
}
