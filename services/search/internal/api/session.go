package api

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
	"github.com/chronicle/chronicle/internal/session/limits"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// WithResume fills in how to resume a session. That is worked out here and never stored, so no
// upload can put a command of its own choosing in front of a reader.
func WithResume(session *chroniclev1.Session) *chroniclev1.Session {
	session.ResumeCommand, session.ResumeHint = agent.ResumeCommand(session)
	return session
}

// Brief is a session as lists show it.
func Brief(session *chroniclev1.Session) *chroniclev1.Session {
	session.Files, session.Checkpoints = nil, nil
	return WithResume(session)
}

// turnsPerLoad is how many turns are read from the store at a time while a page fills.
const turnsPerLoad = 250

// LoadPage loads turns until a page is full, and says how many of the hashes that used up.
func LoadPage(ctx context.Context, from store.Store, key store.Key, hashes []uint64) (turns []*chroniclev1.Turn, read int, err error) {
	size := 0
	for batch := range slices.Chunk(hashes, turnsPerLoad) {
		loaded, err := from.Turns(ctx, key, batch)
		if err != nil {
			return nil, 0, Status(err)
		}
		for _, turn := range loaded {
			turns = append(turns, turn)
			if size += proto.Size(turn); size >= limits.PageBytes {
				return turns, read + slices.Index(batch, turn.GetHash()) + 1, nil
			}
		}
		read += len(batch)
	}
	return turns, read, nil
}
