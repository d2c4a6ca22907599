package accounts

import (
	"context"
	"crypto/subtle"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/auth/sso"
)

// lapseTime is how long a person's tokens work after their last sign-in. It is what shuts out
// someone who has left, of whom the identity provider tells us nothing.
const lapseTime = 90 * 24 * time.Hour

const cachedTokens = 10_000

var (
	errRevoked  = status.Error(codes.Unauthenticated, "the token has been revoked")
	errErasing  = status.Error(codes.Unauthenticated, "the account is being erased")
	errLapsed   = status.Error(codes.Unauthenticated, "the token has lapsed, since its owner has not signed in for 90 days")
	errNoMember = status.Error(codes.PermissionDenied, "you are in none of the groups that may use Chronicle")
	errLineage  = status.Error(codes.FailedPrecondition, "too many tokens have been made one from another; sign in, and create it then")
)

// A Verifier recognises tokens of every kind, and holds them to the book. Besides the statuses of
// an auth.Verifier, it returns the store's errors.
type Verifier struct {
	Book      *Book
	Bootstrap auth.Verifier
	// Provider checks ID tokens, unless it is nil.
	Provider *sso.Provider
}

// Verify returns who a token stands for.
func (v Verifier) Verify(ctx context.Context, token string) (caller auth.Caller, err error) {
	switch rest, ours := strings.CutPrefix(token, auth.TokenPrefix); {
	case ours && strings.Count(rest, ".") == 1:
		id, _, _ := strings.Cut(rest, ".")
		caller, err = v.Book.verifyAPIToken(ctx, id, token)
	case !ours && token != "" && v.Provider != nil:
		var person sso.Person
		if person, err = v.Provider.Verify(ctx, token); err == nil {
			caller, err = v.Book.signInPerson(ctx, person)
		}
	default:
		if caller, err = v.Bootstrap.Verify(ctx, token); err == nil {
			err = v.Book.signInBootstrap(ctx, caller)
		}
	}
	if err != nil {
		return auth.Caller{}, err
	}
	return caller, nil
}

func (b *Book) verifyAPIToken(ctx context.Context, id, secret string) (auth.Caller, error) {
	stored, cached := b.tokens.Get(id)
	if !cached {
		var err error
		if stored, err = load[storagev1.StoredToken](ctx, b, key(kindToken, id)); err != nil {
			return auth.Caller{}, err
		}
	}
	if subtle.ConstantTimeCompare(stored.GetHash(), hashOf(secret)) != 1 {
		return auth.Caller{}, auth.ErrInvalid
	}
	b.tokens.Add(id, stored)
	if !b.now().Before(stored.GetToken().GetExpireTime().AsTime()) {
		return auth.Caller{}, auth.ErrExpired
	}
	s, err := b.standing(ctx, stored)
	caller := auth.CallerOf(stored.GetToken())
	switch {
	case err != nil:
		return auth.Caller{}, err
	case !s.noted:
		return auth.Caller{}, auth.ErrInvalid
	case caller.ServiceAccount:
		return caller, nil
	}
	// A person's token has only those of its rights that the person still has.
	caller.Role = min(caller.Role, s.user.GetRole())
	caller.Teams = slices.DeleteFunc(slices.Clone(caller.Teams), func(team string) bool { return !slices.Contains(s.user.GetTeams(), team) })
	if err := b.admit(s.user, caller.Role); err != nil {
		return auth.Caller{}, err
	}
	return caller, nil
}

func (b *Book) admit(person *chroniclev1.User, role chroniclev1.Role) error {
	switch {
	case role < chroniclev1.Role_ROLE_MEMBER:
		return errNoMember
	case b.now().Sub(person.GetSignInTime().AsTime()) > lapseTime:
		return errLapsed
	}
	return nil
}

// A standing is what the book has on a token that is still good.
type standing struct {
	// user is nil for someone new.
	user *chroniclev1.User
	// noted is true if the token has a record.
	noted bool
}

// standing fails if a token has been revoked or its user is being erased.
func (b *Book) standing(ctx context.Context, stored *storagev1.StoredToken) (s standing, err error) {
	name := stored.GetToken().GetUser()
	user, token, erasure := key(kindUser, name), key(kindToken, stored.GetToken().GetId()), key(kindErasure, name)
	records, err := b.records.GetRecords(ctx, append(revocationKeys(stored), user, token, erasure, cutoffKey(name))...)
	if err != nil {
		return s, err
	}
	if _, erasing := records[erasure]; erasing {
		return s, errErasing
	}
	if ended, err := revoked(stored, records); err != nil {
		return s, err
	} else if ended {
		return s, errRevoked
	}
	_, s.noted = records[token]
	s.user, err = bodyOf[chroniclev1.User](records, user)
	return s, err
}
