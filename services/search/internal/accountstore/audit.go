package accountstore

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// An Action is a kind of event in the audit log.
type Action string

// The actions.
const (
	Read        Action = "read"
	Share       Action = "share"
	Unshare     Action = "unshare"
	SignIn      Action = "sign-in"
	CreateToken Action = "create-token"
	RevokeToken Action = "revoke-token"
	ListTokens  Action = "list-tokens"
	ListUsers   Action = "list-users"
	ListAudit   Action = "list-audit"
	Rebind      Action = "rebind"
	Export      Action = "export"
	Erase       Action = "erase"
	Expire      Action = "expire"
)

// Actions is all of them.
var Actions = []Action{Read, Share, Unshare, SignIn, CreateToken, RevokeToken, ListTokens, ListUsers, ListAudit, Rebind, Export, Erase, Expire}

func actorTag(name string) string    { return "actor:" + name }
func actionTag(action Action) string { return "action:" + string(action) }

// event returns the record of an act by the caller that concerns a user.
func (s *Store) event(ctx context.Context, action Action, user, detail string, sessions ...string) store.Record {
	caller, now := auth.From(ctx), s.now()
	event := &chroniclev1.AuditEvent{
		Time: timestamppb.New(now), Actor: caller.User, TokenId: caller.Token.GetId(), Action: string(action), User: user, SessionIds: sessions, Detail: detail,
	}
	return record(key(kindEvent, rand.Text()), now, event, actorTag(caller.User), userTag(user), actionTag(action))
}

// Note logs an act by the caller that concerns a user.
func (s *Store) Note(ctx context.Context, action Action, user, detail string) error {
	return s.records.PutRecords(ctx, s.event(ctx, action, user, detail))
}

const (
	// repeatTime is how long a read that is repeated goes without a new event.
	repeatTime      = time.Hour
	rememberedReads = 50_000
	// eventSessions is the most sessions in one event, which keeps a page of them within a message.
	eventSessions = 50
)

// A read is one way in which someone saw a session.
type read struct {
	reader, how string
	session     store.Key
}

// NoteReads logs that the caller is being shown sessions, unless they are their own. It must
// succeed before they are shown.
func (s *Store) NoteReads(ctx context.Context, how string, sessions []store.Key) error {
	reader, now := auth.From(ctx).User, s.now()
	ids := map[string][]string{}
	var fresh []read
	for _, session := range sessions {
		r := read{reader, how, session}
		if last, _ := s.reads.Get(r); session.Owner != reader && now.Sub(last) >= repeatTime {
			ids[session.Owner], fresh = append(ids[session.Owner], session.ID), append(fresh, r)
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	var events []store.Record
	for owner := range ids {
		for chunk := range slices.Chunk(ids[owner], eventSessions) {
			events = append(events, s.event(ctx, Read, owner, how, chunk...))
		}
	}
	if err := s.records.PutRecords(ctx, events...); err != nil {
		return err
	}
	for _, r := range fresh {
		s.reads.Add(r, now)
	}
	return nil
}

// An EventQuery selects events. A zero field selects all, except Limit.
type EventQuery struct {
	Actor, User string
	// Party is either the actor or the user.
	Party        string
	Action       Action
	Since, Until time.Time
	After        *Cursor
	Limit        int
}

// Events returns a page of the audit log, the latest first.
func (s *Store) Events(ctx context.Context, e EventQuery) ([]*chroniclev1.AuditEvent, *Cursor, error) {
	q := store.RecordQuery{Kind: kindEvent, After: e.After, Limit: e.Limit}
	if e.Actor != "" {
		q.All = append(q.All, actorTag(e.Actor))
	}
	if e.User != "" {
		q.All = append(q.All, userTag(e.User))
	}
	if e.Action != "" {
		q.All = append(q.All, actionTag(e.Action))
	}
	if e.Party != "" {
		q.Any = []string{actorTag(e.Party), userTag(e.Party)}
	}
	if !e.Since.IsZero() {
		q.Since = e.Since.UnixMicro()
	}
	if !e.Until.IsZero() {
		q.Until = e.Until.UnixMicro()
	}
	return page[chroniclev1.AuditEvent](ctx, s, q)
}
