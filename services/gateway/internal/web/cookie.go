package web

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/chronicle/chronicle/internal/platform/rpc"
)

const (
	// A browser keeps 4 KB in a cookie, and an ID token with many groups is longer, so it takes several.
	cookieBytes = 3800
	cookieParts = 8
)

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// secure reports whether the browser is taken to use https. A proxy may have ended TLS, so that is
// assumed of every host but this machine, and a token never travels in the clear.
func (v *visit) secure() bool {
	return v.r.TLS != nil || !rpc.IsLoopback((&url.URL{Host: v.r.Host}).Hostname())
}

// origin is the view's address, as the browser has it.
func (v *visit) origin() string {
	if v.secure() {
		return "https://" + v.r.Host
	}
	return "http://" + v.r.Host
}

// cookieName ties a cookie to this host or, on loopback, keeps it from replacing another port's.
func (v *visit) cookieName(name string, part int) string {
	name += "-" + strconv.Itoa(part)
	if v.secure() {
		return "__Host-chronicle-" + name
	}
	return "chronicle-" + (&url.URL{Host: v.r.Host}).Port() + "-" + name
}

// recall returns what keep stored.
func (v *visit) recall(name string) string {
	var value strings.Builder
	for part := 0; part < cookieParts && value.Len() == part*cookieBytes; part++ {
		value.WriteString(cookieValue(v.r, v.cookieName(name, part)))
	}
	return value.String()
}

// keep stores a value until the browser closes, out of the reach of scripts. The empty value removes it.
func (v *visit) keep(name, value string) {
	for part := range cookieParts {
		size := min(len(value), cookieBytes)
		cookie := &http.Cookie{
			Name: v.cookieName(name, part), Value: value[:size],
			Path: "/", HttpOnly: true, Secure: v.secure(), SameSite: http.SameSiteLaxMode,
		}
		if value = value[size:]; size == 0 {
			if cookieValue(v.r, cookie.Name) == "" {
				continue
			}
			cookie.MaxAge = -1
		}
		http.SetCookie(v.w, cookie)
	}
}
