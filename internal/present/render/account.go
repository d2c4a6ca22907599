package render

import (
	"cmp"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
)

// SharedHits is like Hits, with each session's owner.
func (p Printer) SharedHits(found *chroniclev1.SearchResponse) {
	p.Hits(&chroniclev1.SearchResponse{Partial: found.GetPartial()})
	for _, hit := range found.GetHits() {
		p.Printf("%s", p.Paint(Dim, "by "+Line(hit.GetSession().GetOwner())))
		p.hit(hit)
	}
}

// Shared says what a share covers.
func Shared(share *chroniclev1.Share) string {
	if share.GetSessionId() != "" {
		return "session " + ShortID(share.GetSessionId())
	}
	return "your sessions in " + Line(share.GetRepository())
}

// Audience says whom a share is with.
func Audience(share *chroniclev1.Share) string {
	if team, ok := strings.CutPrefix(share.GetAudience(), "team:"); ok {
		return "team " + Line(team)
	}
	return "the organisation"
}

// Shares lists shares.
func (p Printer) Shares(shares []*chroniclev1.Share) {
	rows := [][]string{{"SINCE", "WITH", "WHAT"}}
	for _, share := range shares {
		rows = append(rows, []string{p.When(share.GetCreateTime().AsTime()), Audience(share), Shared(share)})
	}
	p.Table(rows)
}

func scopeNames(scopes []chroniclev1.Scope) string {
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = auth.Word(scope)
	}
	return strings.Join(names, ",")
}

func tokenKind(token *chroniclev1.Token) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(token.GetKind().String(), "TOKEN_KIND_"), "_", "-"))
}

func (p Printer) minute(at *timestamppb.Timestamp) string {
	return at.AsTime().In(p.Now.Location()).Format(time.DateOnly + " 15:04")
}

// Caller says who is signed in.
func (p Printer) Caller(me *chroniclev1.GetCallerResponse, server string) {
	p.Printf("%s on %s", p.Paint(Bold, Line(me.GetUser())), Line(server))
	token := me.GetToken()
	if token == nil {
		p.Printf("  The server has no authentication.")
		return
	}
	p.Printf("  role    %s", auth.Word(me.GetRole()))
	p.Printf("  teams   %s", cmp.Or(Line(strings.Join(me.GetTeams(), ", ")), "none"))
	p.Printf("  scopes  %s", scopeNames(me.GetScopes()))
	p.Printf("  token   %s (%s), until %s", Line(token.GetId()), tokenKind(token), p.minute(token.GetExpireTime()))
	if warning := token.GetWarning(); warning != "" {
		p.paragraph("  note    ", Yellow, warning)
	}
}

// BearerTokens lists tokens.
func (p Printer) BearerTokens(tokens []*chroniclev1.Token) {
	rows := [][]string{{"ID", "KIND", "ROLE", "SCOPES", "EXPIRES", "NAME"}}
	for _, token := range tokens {
		end := p.minute(token.GetExpireTime())
		if token.GetRevoked() {
			end = "revoked"
		} else if token.GetExpireTime().AsTime().Before(p.Now) {
			end = "expired"
		}
		rows = append(rows, []string{token.GetId(), tokenKind(token), auth.Word(token.GetRole()), scopeNames(token.GetScopes()), end, token.GetName()})
	}
	p.Table(rows)
}

// Users lists users.
func (p Printer) Users(users []*chroniclev1.User) {
	rows := [][]string{{"USER", "ROLE", "SIGNED IN", "TEAMS"}}
	for _, user := range users {
		role := "none"
		if user.GetRole() != chroniclev1.Role_ROLE_UNSPECIFIED {
			role = auth.Word(user.GetRole())
		}
		if user.GetGroupsMissing() {
			role += " (groups unknown)"
		}
		rows = append(rows, []string{user.GetName(), role, p.minute(user.GetSignInTime()), strings.Join(user.GetTeams(), ", ")})
	}
	p.Table(rows)
}

// Events lists events of the audit log.
func (p Printer) Events(events []*chroniclev1.AuditEvent) {
	rows := [][]string{{"WHEN", "WHO", "DID", "TO", "WHAT"}}
	for _, e := range events {
		ids := make([]string, len(e.GetSessionIds()))
		for i, id := range e.GetSessionIds() {
			ids[i] = ShortID(id)
		}
		rows = append(rows, []string{p.minute(e.GetTime()), cmp.Or(e.GetActor(), "(server)"), e.GetAction(), e.GetUser(), Join(Some(ids, 5), e.GetDetail())})
	}
	p.Table(rows)
}
