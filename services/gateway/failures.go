package gateway

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/inflight"
)

const (
	// An address may fail to sign in so many times at once, and then once in each interval.
	failureBurst    = 50
	failureInterval = 2 * time.Second
	// remembered is how many addresses, and how many good tokens, a replica keeps in mind.
	remembered = 20_000
)

var errTooManyFailures = inflight.Later(failureInterval, "too many failed sign-ins from your address; try again shortly")

// failures limits the failed sign-ins from each address. Each replica counts for itself.
type failures struct {
	allowances *lru.Cache[netip.Prefix, *rate.Limiter]
	// good has the hashes of tokens that were accepted. They are not held up by others at their address.
	good *lru.Cache[[sha256.Size]byte, struct{}]
}

func newFailures() *failures {
	f := &failures{}
	f.allowances, _ = lru.New[netip.Prefix, *rate.Limiter](remembered) // these fail only for a size below one
	f.good, _ = lru.New[[sha256.Size]byte, struct{}](remembered)
	return f
}

// attempt runs a sign-in, unless too many from the caller's address have failed.
func (f *failures) attempt(ctx context.Context, signIn func() (failed bool)) error {
	from, _ := ctx.Value(addressKey{}).(netip.Prefix)
	if allowance, ok := f.allowances.Get(from); ok && allowance.Tokens() < 1 {
		return errTooManyFailures
	}
	if signIn() {
		f.allowances.ContainsOrAdd(from, rate.NewLimiter(rate.Every(failureInterval), failureBurst))
		if allowance, ok := f.allowances.Get(from); ok {
			allowance.Allow()
		}
	}
	return nil
}

// limit puts a verifier under the limit. A token that has expired or been revoked is no guess, and does not count.
func (f *failures) limit(verifier auth.Verifier) auth.Verifier {
	return auth.VerifierFunc(func(ctx context.Context, token string) (caller auth.Caller, err error) {
		hash := sha256.Sum256([]byte(token))
		if _, known := f.good.Get(hash); known || token == "" {
			return verifier.Verify(ctx, token)
		}
		if refusal := f.attempt(ctx, func() bool {
			caller, err = verifier.Verify(ctx, token)
			return errors.Is(err, auth.ErrInvalid)
		}); refusal != nil {
			return auth.Caller{}, refusal
		}
		if err == nil {
			f.good.Add(hash, struct{}{})
		}
		return caller, err
	})
}

type addressKey struct{}

// withAddress notes where each request came from.
func withAddress(proxies int, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), addressKey{}, addressOf(r, proxies))))
	})
}

// addressOf returns a client's address or, for IPv6, its network, all of which is one client's to use.
// Each proxy adds an entry to X-Forwarded-For, and those before theirs are the client's own word.
func addressOf(r *http.Request, proxies int) netip.Prefix {
	address := parseAddress(r.RemoteAddr)
	behindProxy := address.IsPrivate() || address.IsLoopback() || sharedAddresses.Contains(address)
	if entries := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ","); behindProxy && proxies > 0 {
		if forwarded := parseAddress(entries[max(0, len(entries)-proxies)]); forwarded.IsValid() {
			address = forwarded
		}
	}
	network, _ := address.Prefix(min(address.BitLen(), 64)) // the length fits the address
	return network
}

// sharedAddresses (RFC 6598) are what many clusters give their pods.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

// parseAddress reads an address with or without a port. It returns the zero address for anything else.
func parseAddress(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}
