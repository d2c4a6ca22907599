package copilotcli

import (
	"context"
	"maps"

	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/logfile"
)

// Follow implements sources.Follower. A total at the log's end can change the usage of every turn, so the
// turns and the ledger stay open, and it is a copy of them that is closed and sent.
func (Source) Follow(log sources.Log, keep sources.Keep) sources.Tail {
	return logfile.Follow(log.Path, func() string { return "" }, func(_ context.Context, file *logfile.File) (logfile.Parser, error) {
		c := newConversation(openFolder(log.Path), keep, file.Modified())
		return logfile.Parser{Format: events(keep, c.addWithUsage), Send: func(sink sources.Sink) error {
			return c.clone(openFolder(log.Path)).send(sink)
		}}, nil
	})
}

// clone copies what finishing the turns changes, and puts it beside the folder as that is now.
func (c conversation) clone(now *folder) *conversation {
	maps.DeleteFunc(now.checkpoints, func(number int32, _ string) bool {
		return number <= c.checkpoints && c.folder.checkpoints[number] == ""
	})
	c.folder, c.billing = now, c.billing.clone()
	c.Builder = c.Clone(c.billing)
	return &c
}

func (b *billing) clone() *billing {
	copied := &billing{ledger: b.ledger.clone(), waiting: cloneEach(b.waiting, proto.CloneOf), records: map[int]*records{}}
	for turn, r := range b.records {
		copied.records[turn] = &records{borrowed: cloneEach(r.borrowed, proto.CloneOf), own: r.own}
	}
	return copied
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
