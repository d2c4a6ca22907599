// Package sources says what a reader of one agent's logs must do, and holds what all readers share.
// Each format is a package below this one.
package sources

import (
	"context"
	"errors"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// ErrNotALog is the cause when a file has nothing in it that its source can read.
var ErrNotALog = errors.New("not a session log")

// A Reader gives sessions. That is all there is to one that has no files, such as GitHub's API.
type Reader interface {
	// Name is the source's stable id, such as "copilot-cli".
	Name() string
	// Version goes up whenever the same log would be read differently, so that logs are read again.
	Version() int
	// Read sends the log's sessions to the sink. A log in which nothing was typed sends nothing.
	// A damaged line costs only that line; an error means that the file as a whole is unreadable.
	Read(ctx context.Context, log Log, keep Keep, sink Sink) error
}

// A Source finds and reads one kind of log. It reports what the log says; ingest masks secrets,
// cuts text and derives files and references. Its methods are safe for concurrent use.
type Source interface {
	Reader
	// Places lists the folders that Find looks in, whether or not they exist.
	Places(Machine) []string
	// Find lists the logs in those places without opening any. It runs before every command, so it
	// reads known folders and never walks a tree. A missing folder is normal. Folders that cannot
	// be read are named in the error, which comes with the logs of the others. It may list a log
	// where one would be, without making sure: the indexer looks at each, and drops those that are missing.
	Find(Machine) ([]Log, error)
	// Recognize reports whether a file that the user named is one of this source's logs. head is
	// the start of the file's text.
	Recognize(path string, head []byte) (Log, bool)
}

// A Tracer is a Source whose logs can stand for others, or go on from them.
type Tracer interface {
	Origin(log Log) Origin
}

// An Origin says where the turns that Read sends for a log come from.
type Origin struct {
	// Path is the file that has them.
	Path string
	// Rewind is set if that file was begun by taking back turns of earlier ones.
	Rewind *chroniclev1.Rewind
	// Subagents are the ids of the threads whose work the turns include.
	Subagents []string
}

// A Surveyor is a Source whose places can be searched for logs that Find does not know.
type Surveyor interface {
	// MayHoldLogs reports whether a folder, given as the names that lead to it from a place, may have logs
	// in it or below. That is false of folders that are known to be for other things.
	MayHoldLogs(folder []string) bool
}

// A Follower is a Source that can read a growing log without starting again each time.
type Follower interface {
	Follow(log Log, keep Keep) Tail
}

// A Tail sends what Read would send now. It holds the session in memory, and reads only what was appended
// since it last ran, unless the log was rewritten. It is not safe for concurrent use.
type Tail func(ctx context.Context, sink Sink) error

// A Log is one file to read.
type Log struct {
	// Path is the file.
	Path string
	// Companions are other files, which need not exist, whose change alters what the log says.
	Companions []string
	// Extra is what the log takes from a file that many logs share, such as a list of names. As a companion,
	// that file would have them all read again whenever it changed.
	Extra string
}

// A Sink receives what a source reads. It owns the messages that it is given.
type Sink interface {
	// Turn receives the next turn of a session. Sources send turns as they go, so that a log's
	// size does not decide how much memory reading it takes.
	Turn(sessionID string, turn *chroniclev1.Turn) error
	// Session ends the session whose turns went before.
	Session(session *chroniclev1.Session, fidelity chroniclev1.Fidelity) error
	// Damaged reports a line, counted from 1, that was skipped in whole or in part. The cause
	// never quotes the log, which may hold secrets.
	Damaged(line int, cause string)
}

// A Memory is a Sink that lets a log of many sessions leave out those that have not changed. A revision is
// any text that changes when its session does.
type Memory interface {
	// Unchanged reports whether a session was remembered under this revision. If so, it need not be sent.
	Unchanged(sessionID, revision string) bool
	// Remember notes that all there is to send of a session, which may be nothing, has been sent.
	Remember(sessionID, revision string)
}

// IfChanged calls send, unless the sink remembers the session under this revision.
func IfChanged(sink Sink, sessionID, revision string, send func() error) error {
	memory, ok := sink.(Memory)
	if ok && memory.Unchanged(sessionID, revision) {
		return nil
	}
	err := send()
	if ok && err == nil {
		memory.Remember(sessionID, revision)
	}
	return err
}

// Keep is how many characters ingest will keep of what the person and the agent say. A source sends the filter's
// look-ahead on top of that, and need not hold the rest.
type Keep struct {
	Prompt, Response int
}

// A Machine is where logs are looked for.
type Machine = agent.Machine

// NamedOnly is the Places and Find of a source whose files have no usual place.
type NamedOnly struct{}

// Places implements Source.
func (NamedOnly) Places(Machine) []string { return nil }

// Find implements Source.
func (NamedOnly) Find(Machine) ([]Log, error) { return nil, nil }
