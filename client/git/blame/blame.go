// Package blame says which session and turn wrote each line of a file. Git gives a line's commit, the history gives
// the sessions whose work that commit holds, and this machine's fingerprints say which of their turns wrote the line.
package blame

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/chronicle/chronicle/client/git"
	"github.com/chronicle/chronicle/client/git/journal"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/session/refs"
)

// A Query asks about some lines.
type Query struct {
	// Place is a path, which may end in a line or a range: ledger/round.go:12-20. A relative one starts from Folder.
	Place, Folder string
	// Scope is as in a search.
	Scope string
	// Home is the folder of the journal.
	Home string
	// Local reaches this machine's store, and History the account, or the same store if there is none.
	Local, History grpc.ClientConnInterface
	// Secrets masks the commits' subjects.
	Secrets *redact.Filter
	Now     time.Time
}

type run struct {
	Query
	file     *file
	journal  *journal.Journal
	sessions map[writer]*chroniclev1.GetSessionResponse
}

// Run answers a query.
func Run(ctx context.Context, q Query) (*chroniclev1.Blame, error) {
	f, err := open(q.Folder, q.Place)
	if err != nil {
		return nil, err
	}
	// A line such as `}` goes with its neighbours, so a few of those are looked at too.
	const margin = 5
	first, last := f.first, f.last
	f.first, f.last = max(1, first-margin), min(len(f.lines), last+margin)
	origins, err := f.origins(ctx)
	if err != nil {
		return nil, err
	}
	r := &run{Query: q, file: f, sessions: map[writer]*chroniclev1.GetSessionResponse{}}
	if journal.Exists(q.Home) {
		if r.journal, err = journal.Open(ctx, q.Home); err != nil {
			return nil, err
		}
		defer r.journal.Close()
	}
	writers, err := r.writers(ctx, origins)
	if err != nil {
		return nil, err
	}
	blame := &chroniclev1.Blame{Path: f.path}
	for i, origin := range origins {
		if f.first+i < first || f.first+i > last {
			continue
		}
		if len(blame.Spans) > 0 && origin == origins[i-1] && writers[i] == writers[i-1] {
			blame.Spans[len(blame.Spans)-1].EndLine++
			continue
		}
		span := &chroniclev1.BlameSpan{StartLine: int32(f.first + i), EndLine: int32(f.first + i), Commit: r.commit(origin)}
		if err := r.describe(ctx, span, writers[i], origin); err != nil {
			return nil, err
		}
		blame.Spans = append(blame.Spans, span)
	}
	return blame, nil
}

// writers returns the writer of each line, which is zero where no session wrote it.
func (r *run) writers(ctx context.Context, origins []*git.Origin) (writers []writer, err error) {
	writers = make([]writer, len(origins))
	byOrigin := map[*git.Origin]*candidates{}
	// plain marks the lines, such as `}`, that have no fingerprint.
	plain := make([]bool, len(origins))
	for i, origin := range origins {
		c := byOrigin[origin]
		switch {
		case c != nil:
		case origin == nil:
			c, err = r.ofWorkingTree(ctx)
		default:
			c, err = r.ofCommit(ctx, origin)
		}
		if byOrigin[origin] = c; err != nil {
			return nil, err
		}
		digest := linehash.Of(r.file.lines[r.file.first-1+i])
		if plain[i] = digest == 0; !plain[i] && r.journal != nil {
			writers[i] = c.byLine[r.journal.Lines([]uint64{digest})[0]]
		}
		if writers[i] == (writer{}) {
			if writers[i], err = r.throughCommit(ctx, c, origin); err != nil {
				return nil, err
			}
		}
	}
	// Those go with the line before them in their commit or, at its start, the one after.
	for i := 1; i < len(origins); i++ {
		if plain[i] && !plain[i-1] && origins[i] == origins[i-1] {
			writers[i], plain[i] = writers[i-1], false
		}
	}
	for i := len(origins) - 2; i >= 0; i-- {
		if plain[i] && origins[i] == origins[i+1] {
			writers[i] = writers[i+1]
		}
	}
	return writers, nil
}

func (r *run) commit(origin *git.Origin) *chroniclev1.Ref {
	if origin == nil {
		return nil
	}
	subject, _ := r.Secrets.Redact(origin.Subject)
	return &chroniclev1.Ref{
		Kind: refs.Commit, Value: origin.SHA, Title: subject, Repository: r.file.Repository, Host: r.file.Host, CreateTime: timestamppb.New(origin.AuthorTime),
	}
}

// throughCommit returns the first of the sessions, whose lines are not known, that edited the file for a commit.
func (r *run) throughCommit(ctx context.Context, c *candidates, origin *git.Origin) (writer, error) {
	for len(c.throughCommit) > 0 {
		w := writer{owner: c.throughCommit[0].GetOwner(), session: c.throughCommit[0].GetId()}
		whole, err := r.load(ctx, w)
		if err != nil || r.turnFor(whole.GetTurns(), origin) >= 0 {
			return w, err
		}
		c.throughCommit = c.throughCommit[1:]
	}
	return writer{}, nil
}

// turnFor returns the index of the last turn that edited the file, up to the last that has a commit, or -1.
func (r *run) turnFor(turns []*chroniclev1.Turn, origin *git.Origin) int {
	inCommit := false
	for i, turn := range slices.Backward(turns) {
		inCommit = inCommit || slices.ContainsFunc(turn.GetRefs(), func(ref *chroniclev1.Ref) bool { return holds(ref, origin.SHA) })
		if inCommit && slices.ContainsFunc(turn.GetFiles(), func(f *chroniclev1.File) bool {
			return f.GetEdited() && (isFile(f.GetPath(), origin.Path) || isFile(f.GetPath(), r.file.path))
		}) {
			return i
		}
	}
	return -1
}
