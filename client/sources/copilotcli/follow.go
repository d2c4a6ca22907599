package copilotcli

import (
	"context"
	"maps"

	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// Follow implements sources.Follower. A total at the log's end can change the usage of every turn, so the
// turns and the ledger stay open, and it is a copy of them that is closed and sent.
func (Source) Follow(log sources.Log, keep sources.Keep) sources.Tail {
	return logfile.Follow(log.Path, func() string { return "" }, func(_ context.Context, file *logfile.File) (logfile.Parser, error) {
		r := &run{talk: newConversation(openFolder(log.Path), keep, file.Modified())}
		return logfile.Parser{Format: events(keep, r.add), Send: func(sink sources.Sink) error {
			if !r.talk.prompted {
				return nil
			}
			ended := &run{talk: r.talk.clone(openFolder(log.Path)), usage: r.usage.clone()}
			if err := ended.send(sink); err != nil {
				return err
			}
			return sink.Session(ended.talk.session(), chroniclev1.Fidelity_FIDELITY_LOG)
		}}, nil
	})
}

// clone copies what finishing the turns changes, and puts it beside the folder as that is now.
func (c conversation) clone(now *folder) *conversation {
	maps.DeleteFunc(now.checkpoints, func(number int32, _ string) bool {
		return number <= c.checkpoints && c.folder.checkpoints[number] == ""
	})
	c.folder, c.turns = now, cloneEach(c.turns, func(t *turn) *turn {
		copied := *t
		copied.Turn, copied.borrowed = proto.CloneOf(t.Turn), cloneEach(t.borrowed, proto.CloneOf)
		return &copied
	})
	return &c
}

func (l ledger) clone() ledger {
	l.stints = cloneEach(l.stints, func(s *stint) *stint {
		copied := *s
		copied.shares = cloneEach(s.shares, func(sh *share) *share {
			copied := &share{
				shareKey: sh.shareKey, time: sh.time, guessed: sh.guessed, messages: sh.messages, silent: sh.silent,
				output: sh.output, basis: sh.basis, requests: sh.requests, cost: sh.cost,
			}
			addUsage(&copied.usage, &sh.usage)
			return copied
		})
		return &copied
	})
	return l
}

func cloneEach[T any](items []T, clone func(T) T) []T {
	clones := make([]T, len(items))
	for i, item := range items {
		clones[i] = clone(item)
	}
	return clones
}
