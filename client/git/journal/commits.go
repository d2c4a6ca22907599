package journal

import (
	"context"
	"database/sql"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
)

// A Commit is a commit, and as much of its contents as was needed so far.
type Commit struct {
	*storagev1.JournalCommit
	// Clone is the Dir of a clone that had it.
	Clone string
	// HasPaths is true once its paths were read.
	HasPaths bool
	// Diff is nil until it was read.
	Diff *storagev1.JournalDiff
}

// Graph returns all of a project's commits, without their diffs.
func (j *Journal) Graph(ctx context.Context, project string) ([]*Commit, error) {
	return j.commits(ctx, "SELECT clone, has_paths, body, NULL FROM commits WHERE project = ? ORDER BY commit_time, sha", project)
}

// Commits returns the commits of all projects that were last written at from or later, the earliest first.
// Those that were first made after to come without their diffs, and count as having none.
func (j *Journal) Commits(ctx context.Context, from, to int64) ([]*Commit, error) {
	return j.commits(ctx, `SELECT clone, has_paths OR author_time > ?2, body, iif(author_time > ?2, x'', diff)
		FROM commits WHERE commit_time >= ?1 ORDER BY commit_time, sha`, from, to)
}

func (j *Journal) commits(ctx context.Context, query string, args ...any) (commits []*Commit, err error) {
	err = j.each(ctx, func(rows *sql.Rows) error {
		c := &Commit{JournalCommit: &storagev1.JournalCommit{}}
		var body []byte
		var diff sql.Null[[]byte]
		if err := rows.Scan(&c.Clone, &c.HasPaths, &body, &diff); err != nil {
			return err
		}
		if commits = append(commits, c); diff.Valid {
			c.Diff = &storagev1.JournalDiff{}
			if err := proto.Unmarshal(diff.V, c.Diff); err != nil {
				return err
			}
		}
		return proto.Unmarshal(body, c.JournalCommit)
	}, query, args...)
	return commits, err
}

// PutCommits adds or replaces commits. One without a diff keeps any that it had. The notes on the sessions that
// ended at the given time or later are then out of date.
func (j *Journal) PutCommits(ctx context.Context, commits []*Commit, outdatesFrom int64) error {
	if len(commits) == 0 {
		return nil
	}
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		put, err := tx.PrepareContext(ctx, `INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, CASE WHEN ? THEN coalesce(?, x'') END) ON CONFLICT DO UPDATE
			SET clone = excluded.clone, has_paths = excluded.has_paths, body = excluded.body, diff = coalesce(excluded.diff, diff)`)
		if err != nil {
			return err
		}
		defer put.Close()
		for _, c := range commits {
			body, err := proto.Marshal(c.JournalCommit)
			if err != nil {
				return err
			}
			diff, err := proto.Marshal(c.Diff)
			if err != nil {
				return err
			}
			if _, err := put.ExecContext(ctx, c.GetProject(), c.GetSha(), c.GetAuthorTime(), c.GetCommitTime(), c.Clone, c.HasPaths, body, c.Diff != nil, diff); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, "UPDATE sessions SET changes = changes + 1 WHERE end_time >= ?", outdatesFrom)
		return err
	})
}
