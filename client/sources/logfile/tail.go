package logfile

import (
	"context"
	"io"

	"github.com/cespare/xxhash/v2"

	"github.com/chronicle/chronicle/client/sources"
)

// A Parser is the state of reading one log.
type Parser struct {
	// Format takes the log's records. It must keep nothing of the file.
	Format Format
	// Send sends what has been read so far, and leaves the parser able to go on.
	Send func(sources.Sink) error
}

// Follow returns the tail of a log. It calls start for a new parser at first, when the log was rewritten,
// and when the result of others changes: that describes whatever else the parser read.
func Follow(path string, others func() string, start func(context.Context, *File) (Parser, error)) sources.Tail {
	var t *tail
	return func(ctx context.Context, sink sources.Sink) error {
		file, err := Open(path)
		if err != nil {
			return err
		}
		defer file.Close()

		current, now := t, others()
		if t = nil; current == nil || current.others != now || !current.continuesIn(file) {
			current = &tail{others: now}
			if current.parser, err = start(ctx, file); err != nil {
				return err
			}
		}
		if err := current.read(ctx, file, sink); err != nil {
			return err
		}
		t = current
		return nil
	}
}

type tail struct {
	parser Parser
	others string
	at     cursor
	// edges is a digest of the start of the log and of the end of what was read.
	edges  uint64
	damage []func(sources.Sink)
}

// continuesIn tells a log that grew from one that a rewind cut and that then grew again. Records have
// ids and times, so those two differ where the reading stopped.
func (t *tail) continuesIn(file *File) bool {
	return !t.at.overshot && t.at.offset <= file.Size() && t.edges == file.edges(t.at.offset)
}

func (f *File) edges(end int64) uint64 {
	size, digest := min(end, 4096), xxhash.New()
	for _, offset := range []int64{0, end - size} {
		_, _ = io.Copy(digest, io.NewSectionReader(f.text, offset, size)) // a failure changes the digest
	}
	return digest.Sum64()
}

func (t *tail) read(ctx context.Context, file *File, sink sources.Sink) error {
	format := t.parser.Format
	format.Damaged = func(line int, cause string) {
		t.damage = append(t.damage, func(sink sources.Sink) { sink.Damaged(line, cause) })
	}
	if err := file.records(ctx, format, &t.at); err != nil {
		return err
	}
	t.edges = file.edges(t.at.offset)
	for _, report := range t.damage {
		report(sink)
	}
	return t.parser.Send(sink)
}
