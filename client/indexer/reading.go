package indexer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

const (
	// namedLines is how many of a log's damaged lines its problem names.
	namedLines = 3
	// turnBytes is the largest turn that fits in a message beside a full batch.
	turnBytes = limits.MessageBytes - 3*limits.PageBytes
)

// A reading is the sink of one log. It holds at most a page of each session's turns, and stages the rest.
type reading struct {
	job
	run *run
	ctx context.Context

	open      map[string]*draft
	sessions  map[string]int64
	revisions map[string]uint32
	// tail is set if the log is being followed.
	tail    *tail
	damaged int
	faults  []string

	// waiting counts the uploads that have no result yet, and the reader itself until it is done.
	// It and the fields below belong to the run's lock.
	waiting  int
	failure  error
	rejected []string
	// raced is true if another log's write to the same session took this one's staged turns away.
	raced bool
}

// A draft is a session whose turns are still coming.
type draft struct {
	staged []uint64
	turns  []*chroniclev1.Turn
	// digests are those of the turns, if the log is being followed.
	digests []uint64
	size    int
	touched *footprint
}

// storeError marks a failure of the store, which ends the run, as opposed to one of a log.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

func (r *reading) read() error {
	var sink sources.Sink = r
	if r.run.Observer != nil {
		sink = struct {
			sources.Sink
			sources.Memory
		}{r.run.Observer.Observe(r), r}
	}
	if r.tail = r.run.followed.tailOf(r.job, r.run.Keep); r.tail != nil {
		return r.tail.read(r.ctx, sink)
	}
	return r.source.Read(r.ctx, r.log, r.run.Keep, sink)
}

// Unchanged implements sources.Memory.
func (r *reading) Unchanged(id, revision string) bool {
	if r.known == nil || r.known.Revisions[id] != r.digest(revision) {
		return false
	}
	if end, ok := r.known.Sessions[id]; ok {
		r.sessions[id] = end
	}
	r.Remember(id, revision)
	return true
}

// Remember implements sources.Memory.
func (r *reading) Remember(id, revision string) { r.revisions[id] = r.digest(revision) }

func (r *reading) digest(revision string) uint32 {
	return uint32(xxhash.Sum64String(fmt.Sprint(version, r.source.Version(), r.run.Keep, revision))) | 1
}

func (r *reading) draft(id string) *draft {
	if r.open[id] == nil {
		r.open[id] = &draft{touched: newFootprint(&r.run.disk)}
	}
	return r.open[id]
}

func (r *reading) Turn(id string, turn *chroniclev1.Turn) error {
	d := r.draft(id)
	d.touched.addTurn(turn)
	size := proto.Size(turn)
	for ; size > turnBytes && len(turn.GetToolCalls()) > 1; size = proto.Size(turn) {
		calls := len(turn.GetToolCalls())
		turn.ToolCalls = slices.Delete(turn.GetToolCalls(), calls/4, calls/4+calls/2)
		r.fault(fmt.Sprintf("a turn of over %d MiB lost %d of its tool calls", turnBytes>>20, calls/2))
	}
	if size > turnBytes {
		r.fault(fmt.Sprintf("a turn of over %d MiB was left out", turnBytes>>20))
		return nil
	}
	if r.tail != nil && r.tail.recognises(turn, d) {
		return nil
	}
	d.turns = append(d.turns, turn)
	if d.size += size; d.size < limits.PageBytes {
		return nil
	}
	return r.stage(id, d)
}

func (r *reading) stage(id string, d *draft) error {
	// Staging stores no session, so it needs nothing of one but a valid name.
	upload := r.upload(&chroniclev1.Session{Id: id, Agent: r.source.Name()}, chroniclev1.Fidelity_FIDELITY_LOG, &draft{turns: d.turns})
	upload.Staged = true
	reply, err := r.run.Ingest.UploadSessions(r.ctx, &chroniclev1.UploadSessionsRequest{Uploads: []*chroniclev1.Upload{upload}, More: true})
	if err != nil {
		return storeError{err}
	}
	result := reply.GetResults()[0]
	if result.GetOutcome() == chroniclev1.UploadOutcome_UPLOAD_OUTCOME_REJECTED {
		return errors.New(result.GetReason())
	}
	r.run.count(result)
	r.tail.learn(d.digests, result.GetStagedTurnHashes())
	*d = draft{staged: append(d.staged, result.GetStagedTurnHashes()...), touched: d.touched}
	return nil
}

func (r *reading) upload(session *chroniclev1.Session, fidelity chroniclev1.Fidelity, d *draft) *chroniclev1.Upload {
	for _, turn := range d.turns {
		turn.Hash = 0 // ingest names the turns, and lists them after the staged ones
	}
	return &chroniclev1.Upload{
		Copy:  &chroniclev1.Copy{Source: r.source.Name(), Machine: r.run.MachineID, Fidelity: fidelity, Session: session, TurnHashes: d.staged},
		Turns: d.turns,
	}
}

func (r *reading) Session(session *chroniclev1.Session, fidelity chroniclev1.Fidelity) error {
	d := r.draft(session.GetId())
	delete(r.open, session.GetId())
	if r.tail != nil && len(d.turns) > 0 { // only staging tells what the turns are named
		if err := r.stage(session.GetId(), d); err != nil {
			return err
		}
	}
	r.sessions[session.GetId()] = session.GetEndTime().AsTime().UnixMilli()
	upload := r.upload(session, fidelity, d)
	r.describe(upload.GetCopy())
	d.touched.describe(upload.GetCopy())
	if err := r.run.add(r.ctx, r, upload, d.size+proto.Size(upload.GetCopy())); err != nil {
		return storeError{err}
	}
	return nil
}

// describe says in a copy which file it is of, and what read that.
func (r *reading) describe(c *chroniclev1.Copy) {
	origin := sources.Origin{Path: r.log.Path}
	if tracer, ok := r.source.(sources.Tracer); ok {
		origin = tracer.Origin(r.log)
	}
	c.Log, c.ReaderVersion = strconv.FormatUint(xxhash.Sum64String(origin.Path), 36), int32(r.source.Version())
	c.Rewind, c.SubagentThreads = origin.Rewind, origin.Subagents
}

func (r *reading) Damaged(line int, cause string) { r.fault(fmt.Sprintf("line %d: %s", line, cause)) }

func (r *reading) fault(text string) {
	if r.damaged++; r.damaged <= namedLines {
		r.faults = append(r.faults, text)
	}
}

// entry is what the manifest says of the log once everything in it is stored.
func (r *reading) entry() *entry {
	faults := slices.Concat(r.rejected[:min(len(r.rejected), namedLines)], r.faults)
	if more := r.damaged + len(r.rejected) - len(faults); more > 0 {
		faults = append(faults, fmt.Sprintf("and %d more", more))
	}
	if len(r.rejected) > 0 {
		clear(r.revisions) // or the refusal would be forgotten
	}
	if r.failure != nil {
		faults = []string{problemOf(r.log.Path, r.failure).Cause}
	}
	return &entry{Source: r.source.Name(), StatDigest: r.statDigest, Sessions: r.sessions, Revisions: r.revisions, Problem: strings.Join(faults, "; "), Failed: r.failure != nil}
}
