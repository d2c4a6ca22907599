package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// A Clone is one that some turn worked in.
type Clone struct {
	git.Clone
	// Project is its repository in lower case or, if it has no remote, its Dir.
	Project string
	// FirstUsed is the time of the earliest such turn, in Unix milliseconds.
	FirstUsed int64
	Look
}

// A Look is what was seen when a clone was last read.
type Look struct {
	// RefsDigest is the indexer.StatDigest of its refs' files, and Since the time from which its commits were listed.
	RefsDigest uint64 `json:"stamp,omitempty"`
	Since      int64  `json:"since,omitempty"`
	// Project is the name that they were kept under.
	Project  string           `json:"project,omitempty"`
	Remote   gitremote.Remote `json:"remote,omitzero"`
	Upstream gitremote.Remote `json:"upstream,omitzero"`
	// Identity has the fingerprints of the address and name that the person commits under.
	Identity []uint64 `json:"identity,omitempty"`
	// Boundary has the commits at which a shallow clone's history ends.
	Boundary []string `json:"boundary,omitempty"`
	// Problem is why it could not be read, and Retry is when to try again.
	Problem string    `json:"problem,omitempty"`
	Retry   time.Time `json:"retry,omitzero"`
}

// Clones returns every clone, gone or not.
func (j *Journal) Clones(ctx context.Context) (clones []*Clone, err error) {
	err = j.each(ctx, func(rows *sql.Rows) error {
		var c Clone
		var look []byte
		if err := rows.Scan(&c.Dir, &c.Project, &c.FirstUsed, &look); err != nil {
			return err
		}
		clones = append(clones, &c)
		return json.Unmarshal(look, &c.Look)
	}, "SELECT dir, project, first_used, look FROM clones ORDER BY dir")
	return clones, err
}

// Refs returns the refs that a clone had when it was last read.
func (j *Journal) Refs(ctx context.Context, c *Clone) (refs []git.Ref, err error) {
	var encoded []byte
	if err := j.db.QueryRowContext(ctx, "SELECT refs FROM clones WHERE dir = ?", c.Dir).Scan(&encoded); err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &refs)
	return refs, err
}

// SetLook keeps a clone's Look and, unless they are nil, its refs.
func (j *Journal) SetLook(ctx context.Context, c *Clone, refs []git.Ref) error {
	look, _ := json.Marshal(c.Look) // these types always encode
	var encoded any
	if refs != nil {
		encoded, _ = json.Marshal(refs)
	}
	_, err := j.db.ExecContext(ctx, "UPDATE clones SET look = ?, refs = coalesce(?, refs) WHERE dir = ?", look, encoded, c.Dir)
	return err
}

// A Folder is a working tree that was once seen.
type Folder struct {
	Root string
	gitremote.Remote
	// Clone is the Dir of its clone.
	Clone string
}

// Folders returns every folder that was added.
func (j *Journal) Folders(ctx context.Context) (folders []Folder, err error) {
	err = j.each(ctx, func(rows *sql.Rows) error {
		var f Folder
		err := rows.Scan(&f.Root, &f.Host, &f.Repository, &f.Clone)
		folders = append(folders, f)
		return err
	}, "SELECT root, host, repository, clone FROM folders")
	return folders, err
}

// AddPlaces notes working trees and clones, of which it keeps only the Dir, Project and FirstUsed.
func (j *Journal) AddPlaces(ctx context.Context, folders []Folder, clones []*Clone) error {
	return j.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, f := range folders {
			if _, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?)", f.Root, f.Host, f.Repository, f.Clone); err != nil {
				return err
			}
		}
		for _, c := range clones {
			const upsert = `INSERT INTO clones (dir, project, first_used) VALUES (?, ?, ?)
				ON CONFLICT DO UPDATE SET project = excluded.project, first_used = min(first_used, excluded.first_used)`
			if _, err := tx.ExecContext(ctx, upsert, c.Dir, c.Project, c.FirstUsed); err != nil {
				return err
			}
		}
		return nil
	})
}
