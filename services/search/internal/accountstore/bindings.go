package accountstore

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/services/search/internal/store"
)

// A binding is stored twice: under its name, where it is the truth, and under its identity, as an index.

func bindingKey(name string) store.RecordKey { return key(kindBinding, foldCase(name)) }

func identityKey(identity *chroniclev1.Identity) store.RecordKey {
	return key(kindIdentity, hex.EncodeToString(hashOf(identity.GetIssuer()+"\n"+identity.GetSubject())))
}

// foldCase folds only ASCII. Unicode would also take the Kelvin sign for a k, and so one address for another.
func foldCase(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func errTaken(name string, identity *chroniclev1.Identity) error {
	return status.Errorf(codes.PermissionDenied, "the account %s belongs to someone else at the identity provider; "+
		"an administrator can erase it or, if it is yours, rebind it to your subject, %q", name, identity.GetSubject())
}

// boundAccount returns the name of the account that belongs to an identity, or "".
func (s *Store) boundAccount(ctx context.Context, identity *chroniclev1.Identity) (string, error) {
	indexed, err := load[storagev1.Binding](ctx, s, identityKey(identity))
	if err != nil || indexed == nil {
		return "", err
	}
	binding, err := load[storagev1.Binding](ctx, s, bindingKey(indexed.GetUser()))
	if !proto.Equal(binding.GetIdentity(), identity) {
		return "", err
	}
	return binding.GetUser(), nil
}

// freeAccount returns the account for an identity that has none: the one with its name, in any
// case, or else a new one. It fails if that name is another's.
func (s *Store) freeAccount(ctx context.Context, identity *chroniclev1.Identity, name string) (string, error) {
	switch binding, err := load[storagev1.Binding](ctx, s, bindingKey(name)); {
	case err != nil:
		return "", err
	case proto.Equal(binding.GetIdentity(), identity):
		return binding.GetUser(), nil
	case binding != nil:
		return "", errTaken(name, identity)
	}
	if user, err := s.User(ctx, name); err != nil || user != nil {
		return name, err
	}
	users, err := s.Everyone(ctx)
	for _, user := range users {
		if foldCase(user.GetName()) == foldCase(name) {
			return user.GetName(), nil
		}
	}
	return name, err
}

// bind gives a free account to an identity. Of two who try at once, one fails.
func (s *Store) bind(ctx context.Context, name string, identity *chroniclev1.Identity) error {
	binding := &storagev1.Binding{User: name, Identity: identity}
	err := s.records.AddRecords(ctx, record(bindingKey(name), s.now(), binding, userTag(name)))
	if errors.Is(err, store.ErrExists) {
		_, err = s.freeAccount(ctx, identity, name)
	}
	if err != nil {
		return err
	}
	return s.records.PutRecords(ctx, record(identityKey(identity), s.now(), binding, userTag(name)))
}

// Rebind gives an account to another identity or, if that is nil, frees it for the next sign-in
// with its name. It ends the account's tokens, which were its former owner's.
func (s *Store) Rebind(ctx context.Context, name string, identity *chroniclev1.Identity) error {
	if identity != nil {
		if own, err := s.boundAccount(ctx, identity); err != nil {
			return err
		} else if own != "" && own != name {
			return status.Errorf(codes.FailedPrecondition, "that subject already has the account %s; erase that one first", own)
		}
	}
	old, err := load[storagev1.Binding](ctx, s, bindingKey(name))
	if err != nil {
		return err
	}
	event := s.event(ctx, Rebind, name, fmt.Sprintf("from %s to %s", describeIdentity(old.GetIdentity()), describeIdentity(identity)))
	if err := s.records.PutRecords(ctx, event, s.cutoff(name)); err != nil {
		return err
	}
	if err := s.records.DeleteRecords(ctx, key(kindGroups, name)); err != nil {
		return err
	}
	if identity == nil {
		return s.records.DeleteRecords(ctx, bindingKey(name))
	}
	binding := &storagev1.Binding{User: name, Identity: identity}
	return s.records.PutRecords(ctx, record(bindingKey(name), s.now(), binding, userTag(name)), record(identityKey(identity), s.now(), binding, userTag(name)))
}

func describeIdentity(identity *chroniclev1.Identity) string {
	if identity == nil {
		return "nobody"
	}
	return fmt.Sprintf("subject %q of %s", identity.GetSubject(), identity.GetIssuer())
}

// Identify fills in whom each user's account belongs to.
func (s *Store) Identify(ctx context.Context, users ...*chroniclev1.User) error {
	keys := make([]store.RecordKey, len(users))
	for i, user := range users {
		keys[i] = bindingKey(user.GetName())
	}
	records, err := s.records.GetRecords(ctx, keys...)
	if err != nil {
		return err
	}
	for i, user := range users {
		binding, err := bodyOf[storagev1.Binding](records, keys[i])
		if err != nil {
			return err
		} else if binding != nil && binding.GetUser() == user.GetName() {
			user.Identity = binding.GetIdentity()
		}
	}
	return nil
}
