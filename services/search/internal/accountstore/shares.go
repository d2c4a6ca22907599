package accountstore

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// OrgAudience is the audience of a share with everyone.
const OrgAudience = "org"

// TeamAudience returns the audience of a share with a team.
func TeamAudience(team string) string { return "team:" + team }

func sessionTag(owner, id string) string { return "session:" + id + "/" + owner }

func shareKey(share *chroniclev1.Share) store.RecordKey {
	parts := []string{share.GetOwner(), share.GetSessionId(), share.GetRepository(), share.GetAudience()}
	return key(kindShare, hex.EncodeToString(hashOf(strings.Join(parts, "\n"))[:16]))
}

func (s *Store) shareEvent(ctx context.Context, action Action, share *chroniclev1.Share) store.Record {
	if share.GetSessionId() == "" {
		return s.event(ctx, action, share.GetOwner(), "repository "+share.GetRepository()+" with "+share.GetAudience())
	}
	return s.event(ctx, action, share.GetOwner(), "with "+share.GetAudience(), share.GetSessionId())
}

// Share stores shares.
func (s *Store) Share(ctx context.Context, shares ...*chroniclev1.Share) error {
	var records []store.Record
	for _, share := range shares {
		records = append(records, s.shareEvent(ctx, Share, share), record(shareKey(share), share.GetCreateTime().AsTime(), share,
			share.GetAudience(), userTag(share.GetOwner()), sessionTag(share.GetOwner(), share.GetSessionId())))
	}
	if err := s.records.PutRecords(ctx, records...); err != nil {
		return err
	}
	return s.records.PutRecords(ctx, newEdition())
}

// Unshare deletes shares. Even with none it starts a new edition, in case this is the retry of a
// call that failed between the two.
func (s *Store) Unshare(ctx context.Context, shares ...*chroniclev1.Share) error {
	var keys []store.RecordKey
	records := []store.Record{newEdition()}
	for _, share := range shares {
		keys, records = append(keys, shareKey(share)), append(records, s.shareEvent(ctx, Unshare, share))
	}
	if err := s.records.DeleteRecords(ctx, keys...); err != nil {
		return err
	}
	return s.records.PutRecords(ctx, records...)
}

// UnshareSessions deletes the shares that name any of an owner's sessions.
func (s *Store) UnshareSessions(ctx context.Context, owner string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	q := store.RecordQuery{Kind: kindShare}
	for _, id := range ids {
		q.Any = append(q.Any, sessionTag(owner, id))
	}
	shares, err := all[chroniclev1.Share](ctx, s, q)
	if err != nil || len(shares) == 0 {
		return err
	}
	return s.Unshare(ctx, shares...)
}

// Shares returns a page of an owner's shares.
func (s *Store) Shares(ctx context.Context, owner string, after *Cursor) ([]*chroniclev1.Share, *Cursor, error) {
	return page[chroniclev1.Share](ctx, s, store.RecordQuery{Kind: kindShare, All: []string{userTag(owner)}, After: after, Limit: PageSize})
}

// AllShares returns all of an owner's shares.
func (s *Store) AllShares(ctx context.Context, owner string) ([]*chroniclev1.Share, error) {
	return all[chroniclev1.Share](ctx, s, store.RecordQuery{Kind: kindShare, All: []string{userTag(owner)}})
}

const (
	cachedAudiences = 32
	// grantsLifetime bounds the harm if a replica dies between changing shares and saying so.
	grantsLifetime = 30 * time.Second
)

// grants is what some audiences could read, in an edition.
type grants struct {
	shared  *store.Shared
	edition string
	at      time.Time
}

var editionKey = key(kindEdition, "shares")

func newEdition() store.Record { return store.Record{RecordKey: editionKey, Body: []byte(rand.Text())} }

// Shared returns what is shared with any of some audiences. Every change to shares ends by starting
// a new edition, and every call reads the edition, so what is cached is used only while it is true.
func (s *Store) Shared(ctx context.Context, audiences []string) (*store.Shared, error) {
	records, err := s.records.GetRecords(ctx, editionKey)
	if err != nil || len(audiences) == 0 {
		return nil, err
	}
	name, edition, now := strings.Join(slices.Sorted(slices.Values(audiences)), "\n"), string(records[editionKey].Body), s.now()
	if g, ok := s.grants.Get(name); ok && g.edition == edition && now.Sub(g.at) < grantsLifetime {
		return g.shared, nil
	}
	shares, err := all[chroniclev1.Share](ctx, s, store.RecordQuery{Kind: kindShare, Any: audiences})
	if err != nil {
		return nil, err
	}
	shared := &store.Shared{Sessions: map[store.Key]bool{}, Repositories: map[store.OwnedRepository]bool{}}
	for _, share := range shares {
		if share.GetSessionId() != "" {
			shared.Sessions[store.Key{Owner: share.GetOwner(), ID: share.GetSessionId()}] = true
		} else {
			shared.Repositories[store.OwnedRepository{Owner: share.GetOwner(), Repository: share.GetRepository()}] = true
		}
	}
	s.grants.Add(name, grants{shared, edition, now})
	return shared, nil
}
