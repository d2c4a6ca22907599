package gateway

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/platform/config"
)

func TestFailedSignInsAreLimitedByAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler, err := New(t.Context(), Options{Settings: config.Default().Gateway, Verifier: auth.VerifierFunc(func(_ context.Context, token string) (auth.Caller, error) {
			if strings.HasPrefix(token, "good") {
				return auth.Caller{User: token}, nil
			}
			return auth.Caller{}, auth.ErrInvalid
		})})
		require.NoError(t, err)
		// Both routes are behind the check of the token, and neither needs a service.
		send := func(path, from, token string) *httptest.ResponseRecorder {
			w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader("token="+token))
			r.RemoteAddr = from + ":1"
			r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/x-www-form-urlencoded"}}
			handler.ServeHTTP(w, r)
			return w
		}
		const office, home = "192.0.2.1", "192.0.2.2"
		assert.Equal(t, http.StatusSeeOther, send("/sign-in", office, "good").Code)
		for i := range failureBurst {
			require.Equal(t, http.StatusUnauthorized, send("/sign-in", office, fmt.Sprint("guess", i)).Code)
		}
		for _, path := range []string{"/sign-in", "/v1/uploads"} {
			refused := send(path, office, "good but new")
			assert.Equal(t, http.StatusTooManyRequests, refused.Code)
			assert.Equal(t, "2", refused.Header().Get("Retry-After"))
		}
		assert.Equal(t, http.StatusSeeOther, send("/sign-in", office, "good").Code)
		assert.Equal(t, http.StatusUnauthorized, send("/sign-in", home, "guess").Code)
		time.Sleep(failureInterval)
		assert.Equal(t, http.StatusSeeOther, send("/sign-in", office, "good but new").Code)
	})
}

func TestOnlyAProxysWordOnAnAddressCounts(t *testing.T) {
	for _, c := range []struct {
		peer, forwarded string
		proxies         int
		want            string
	}{
		{"192.0.2.1:1", "192.0.2.9", 1, "192.0.2.1/32"},
		{"10.0.0.1:1", "192.0.2.8, 192.0.2.9:443", 1, "192.0.2.9/32"},
		{"10.0.0.1:1", "192.0.2.8, 192.0.2.9", 2, "192.0.2.8/32"},
		{"10.0.0.1:1", "192.0.2.9", 0, "10.0.0.1/32"},
		{"10.0.0.1:1", "", 1, "10.0.0.1/32"},
		{"[2001:db8::7]:1", "", 1, "2001:db8::/64"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		assert.Equal(t, c.want, addressOf(r, c.proxies).String(), c)
	}
}
