package vscodechat

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Read implements sources.Source.
func (Source) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	file, err := logfile.Open(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()

	// One line can hold many requests, and is reported once.
	reported := 0
	damaged := func(line int, cause string) {
		if line != reported {
			sink.Damaged(line, cause)
		}
		reported = line
	}
	o, err := readOutline(ctx, file, log.Path, damaged)
	if err != nil || len(o.requests) == 0 {
		return err
	}
	c := conversation{Builder: turns.New(&chroniclev1.Session{Agent: agent.VSCode}, file.Modified(), keep, sink), path: log.Path, keep: keep}
	for _, key := range sessionFields {
		field, err := o.assemble(o.fields[key], 1, damaged)
		if err != nil {
			return err
		}
		c.set(key, field)
	}
	c.place = locate(log.Path, c.header)
	for _, h := range o.requests {
		if err := ctx.Err(); err != nil {
			return err
		}
		request, err := o.assemble(h, 2, damaged)
		if err != nil {
			return err
		}
		if err := c.add(request); err != nil {
			return err
		}
	}
	return c.close()
}

func readOutline(ctx context.Context, file *logfile.File, path string, damaged func(line int, cause string)) (*outline, error) {
	o := &outline{file: file}
	head, err := file.Load(logfile.Span{Size: min(file.Size(), 256)})
	if err != nil || len(head) == 0 {
		return o, err
	}
	if filepath.Ext(path) == ".jsonl" || mutationLine.Match(head) {
		return o, o.replay(ctx, damaged)
	}

	err = o.readSession(file.Whole())
	damage, broken := errors.AsType[logfile.Damage](asDamage(err))
	switch {
	case broken && len(o.requests) > 0: // the requests before the damage are good
		damaged(o.requests[len(o.requests)-1].base.Line, damage.Error())
		return o, nil
	case broken:
		return nil, fmt.Errorf("%w: %w", sources.ErrNotALog, err)
	case err == nil && !o.hasRequests:
		return nil, fmt.Errorf("%w: it has no list of requests", sources.ErrNotALog)
	}
	return o, err
}
