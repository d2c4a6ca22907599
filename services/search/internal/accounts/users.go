package accounts

import (
	"context"
	"time"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

func userTag(name string) string { return "user:" + name }

func userRecord(user *chroniclev1.User) store.Record {
	var tags []string
	for _, team := range user.GetTeams() {
		tags = append(tags, TeamAudience(team))
	}
	return record(key(kindUser, user.GetName()), user.GetSignInTime().AsTime(), user, tags...)
}

// User returns a user, or nil.
func (b *Book) User(ctx context.Context, name string) (*chroniclev1.User, error) {
	return load[chroniclev1.User](ctx, b, key(kindUser, name))
}

// Users returns a page of all the users or, if a team is given, of its members.
func (b *Book) Users(ctx context.Context, team string, after *Cursor) ([]*chroniclev1.User, *Cursor, error) {
	q := store.RecordQuery{Kind: kindUser, After: after, Limit: PageSize}
	if team != "" {
		q.All = []string{TeamAudience(team)}
	}
	return page[chroniclev1.User](ctx, b, q)
}

// Members returns everyone who was in a team when they last signed in.
func (b *Book) Members(ctx context.Context, team string) ([]*chroniclev1.User, error) {
	return all[chroniclev1.User](ctx, b, store.RecordQuery{Kind: kindUser, All: []string{TeamAudience(team)}})
}

// BeginErasure shuts a user out until EndErasure, and ends for good the tokens that they have.
func (b *Book) BeginErasure(ctx context.Context, user string) error {
	return b.records.PutRecords(ctx,
		record(key(kindErasure, user), b.now(), &storagev1.Erasure{User: user}), b.cutoff(user), b.event(ctx, Erase, user, ""))
}

// EraseUser deletes a user's shares, tokens, noted tips, binding and account. The audit log keeps its events.
func (b *Book) EraseUser(ctx context.Context, user string) error {
	for _, kind := range []string{kindShare, kindToken, kindTips, kindGroups, kindBinding, kindIdentity} {
		if err := b.deleteAll(ctx, store.RecordQuery{Kind: kind, All: []string{userTag(user)}}); err != nil {
			return err
		}
	}
	if err := b.records.PutRecords(ctx, newEdition()); err != nil {
		return err
	}
	return b.records.DeleteRecords(ctx, key(kindUser, user))
}

// Erasures returns the erasures that began before a time and have not ended.
func (b *Book) Erasures(ctx context.Context, before time.Time) ([]*storagev1.Erasure, error) {
	return all[storagev1.Erasure](ctx, b, store.RecordQuery{Kind: kindErasure, Until: before.UnixMicro()})
}

// EndErasure lets a user start afresh.
func (b *Book) EndErasure(ctx context.Context, user string) error {
	return b.records.DeleteRecords(ctx, key(kindErasure, user))
}
