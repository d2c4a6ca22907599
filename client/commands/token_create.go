package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/durationpb"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth"
	"github.com/chronicle/chronicle/internal/present/render"
)

func (a *app) createTokenCommand() *cobra.Command {
	r := &chroniclev1.CreateTokenRequest{}
	cmd := &cobra.Command{
		Use: "create", Short: "Create a bearer token", Args: cobra.NoArgs,
		Long: "Create an API token on the server, with no more rights than you have, and print it. It cannot be shown again.\n" +
			"With --user, an operator instead signs a bootstrap token with CHRONICLE_AUTH_SECRET. No server need be running.",
		Example: "  chronicle token create --name devbox --scope ingest --expires 30d\n" +
			"  chronicle token create --service-account dashboard --scope read --team payments\n" +
			"  chronicle token create --user alice@example.com --role admin",
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&r.Name, "name", "", "`what` it is for")
	scopes := flags.StringSlice("scope", nil, "what it may do, as a `list` of ingest, read and admin (default: ingest,read; with --user, all)")
	expires := flags.String("expires", "90d", "how `long` it works, such as 12h or 30d")
	role := flags.String("role", "", "its `role`: member, lead or admin (default: yours; for someone else, member)")
	flags.StringSliceVar(&r.Teams, "team", nil, "its `teams` (default: yours; for someone else, none)")
	flags.StringVar(&r.ServiceAccount, "service-account", "", "as an administrator, make it for the service account with this `name`")
	user := flags.String("user", "", "as an operator, make it for the person with this `name`")
	cmd.MarkFlagsMutuallyExclusive("user", "service-account")
	cmd.MarkFlagsMutuallyExclusive("user", "name")
	a.jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if err := readRights(r, *role, *scopes, *expires); err != nil {
			return err
		}
		var created *chroniclev1.CreateTokenResponse
		if flags.Changed("user") {
			created, err = a.bootstrapToken(cmd.Context(), strings.TrimSpace(*user), r)
		} else {
			created, err = a.apiToken(cmd.Context(), r)
		}
		if err != nil {
			return err
		}
		return a.print(created, func(p render.Printer) { p.Printf("%s", render.Line(created.GetSecret())) })
	}
	return cmd
}

// readRights fills a request in from flags as people type them.
func readRights(r *chroniclev1.CreateTokenRequest, role string, scopes []string, expires string) error {
	r.Role = chroniclev1.Role(chroniclev1.Role_value["ROLE_"+strings.ToUpper(role)])
	if role != "" && r.GetRole() == 0 {
		return fmt.Errorf("--role must be member, lead or admin, not %q", role)
	}
	for _, name := range scopes {
		scope := chroniclev1.Scope(chroniclev1.Scope_value["SCOPE_"+strings.ToUpper(strings.TrimSpace(name))])
		if scope == 0 {
			return fmt.Errorf("--scope must be ingest, read or admin, not %q", name)
		}
		r.Scopes = append(r.Scopes, scope)
	}
	for i, team := range r.GetTeams() {
		if r.Teams[i] = strings.TrimSpace(team); !auth.ValidName(r.Teams[i]) {
			return fmt.Errorf("%q cannot be a team's name", team)
		}
	}
	lifetime, err := time.ParseDuration(strings.ToLower(expires))
	if count, inDays := strings.CutSuffix(strings.ToLower(expires), "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16)
		lifetime = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || lifetime <= 0 || lifetime > 366*24*time.Hour {
		return fmt.Errorf("--expires must be a span of up to 366 days, such as 12h or 30d, not %q", expires)
	}
	r.Lifetime = durationpb.New(lifetime)
	return nil
}

func (a *app) apiToken(ctx context.Context, r *chroniclev1.CreateTokenRequest) (*chroniclev1.CreateTokenResponse, error) {
	if settings, err := a.settings(); err == nil && settings.Server == "" && settings.Auth.Secret != "" {
		return nil, errors.New("say whose token it is, with --user")
	}
	conn, err := a.remote()
	if err != nil {
		return nil, err
	}
	created, err := serverAt(conn).CreateToken(ctx, r)
	if token := created.GetToken(); err == nil && !a.json {
		a.warn("token %s of %s works until %s", token.GetId(), token.GetUser(), token.GetExpireTime().AsTime().In(a.printer().Now.Location()).Format(time.DateOnly+" 15:04"))
	}
	for _, old := range created.GetOutrankingTokens() {
		a.warn("the older token %s still has the role %s and the teams %v, which is more than %s has now; end it with `chronicle token revoke %[1]s`",
			old.GetId(), auth.Word(old.GetRole()), old.GetTeams(), old.GetUser())
	}
	return created, err
}

func (a *app) bootstrapToken(ctx context.Context, user string, r *chroniclev1.CreateTokenRequest) (*chroniclev1.CreateTokenResponse, error) {
	settings, err := a.settings()
	if err != nil {
		return nil, err
	} else if settings.Auth.Secret == "" {
		return nil, errors.New("--user needs the server's secret in CHRONICLE_AUTH_SECRET; leave it out for a token of your own")
	}
	caller := auth.Caller{
		User: user, Role: cmp.Or(r.GetRole(), chroniclev1.Role_ROLE_MEMBER), Teams: slices.Compact(slices.Sorted(slices.Values(r.GetTeams()))), Scopes: r.GetScopes(),
	}
	if len(caller.Scopes) == 0 {
		caller.Scopes = auth.AllScopes
	}
	signer := auth.Signer{Secret: string(settings.Auth.Secret), Now: a.now}
	secret, err := signer.Sign(caller, r.GetLifetime().AsDuration())
	if err != nil {
		return nil, err
	}
	// With no server to ask, it cannot be known whether there are any.
	if caller.Role < chroniclev1.Role_ROLE_ADMIN {
		a.warn("older tokens signed for %s keep their own role and teams; to take those away, run `chronicle admin revoke` and then sign a new one", user)
	}
	signed, err := signer.Verify(ctx, secret)
	return &chroniclev1.CreateTokenResponse{Token: signed.Token, Secret: secret}, err
}
