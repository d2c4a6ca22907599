package sso

import (
	"context"
	"crypto"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// keysLifetime is how long keys are trusted before they are fetched again, which is how one that
// the provider has withdrawn stops working.
const keysLifetime = 15 * time.Minute

// A keySet holds a provider's keys. go-oidc's own keeps a withdrawn key for as long as no unknown
// one turns up, asks the provider again for every bad signature, and reports an outage as one.
type keySet struct {
	// fetching is held while the provider is asked, and mu only to read or change the rest.
	fetching, mu sync.Mutex
	keys         []crypto.PublicKey
	fetchedAt    time.Time
	triedAt      time.Time
	failure      error
}

// signingKeys returns the keys that are known. It first fetches them if they are old, or if the caller
// has a token that none of them verifies. If that fails it returns the error too.
func (p *Provider) signingKeys(ctx context.Context, address string, missing bool) ([]crypto.PublicKey, error) {
	s := &p.keys
	if missing {
		s.fetching.Lock()
	}
	if missing || s.fetching.TryLock() {
		p.refreshKeys(ctx, address, missing)
		s.fetching.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.keys, s.failure
}

func (p *Provider) refreshKeys(ctx context.Context, address string, missing bool) {
	s := &p.keys
	if now := p.now(); now.Sub(s.triedAt) < retryAfter || !missing && now.Sub(s.fetchedAt) < keysLifetime {
		return
	}
	keys, err := p.fetchKeys(context.WithoutCancel(ctx), address)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.triedAt = p.now(); err != nil {
		s.failure = fmt.Errorf("%w: %w", ErrUnreachable, err)
	} else {
		s.keys, s.fetchedAt, s.failure = keys, s.triedAt, nil
	}
}

func (p *Provider) fetchKeys(ctx context.Context, address string) ([]crypto.PublicKey, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := p.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var set struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&set); err != nil || len(set.Keys) == 0 {
		return nil, fmt.Errorf("%s answered %s, with no keys", address, response.Status)
	}
	var keys []crypto.PublicKey
	for _, encoded := range set.Keys {
		// A key of a kind that we do not know must not hide the others.
		if key := (jose.JSONWebKey{}); key.UnmarshalJSON(encoded) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key.Key)
		}
	}
	return keys, nil
}
