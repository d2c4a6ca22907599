package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/browser"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/chronicle/chronicle/client/login"
	"github.com/chronicle/chronicle/client/sync"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/auth/sso"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/session/agent"
)

type loginFlags struct {
	withToken, device, noBrowser, yes bool
	port                              uint16
}

func (a *app) loginCommand() *cobra.Command {
	var f loginFlags
	cmd := &cobra.Command{
		Use: "login [SERVER]", Short: "Sign in to your organisation's server", Args: cobra.MaximumNArgs(1),
		Long:    "Sign in through your browser. The first time, it lists what would be uploaded and asks.\nSERVER is saved in your settings.",
		Example: "  chronicle login https://chronicle.example.com\n  chronicle login --with-token --yes < token.txt",
	}
	cmd.Flags().BoolVar(&f.device, "device", false, "sign in with a code, in a browser anywhere (the default over SSH and in containers)")
	cmd.Flags().BoolVar(&f.withToken, "with-token", false, "read a token from standard input")
	cmd.Flags().BoolVar(&f.noBrowser, "no-browser", false, "only print the page to open")
	cmd.Flags().Uint16Var(&f.port, "port", 0, "have the browser come back to this `port` (default: any free one)")
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "agree to upload without being asked")
	cmd.MarkFlagsMutuallyExclusive("device", "with-token")
	cmd.MarkFlagsMutuallyExclusive("device", "port")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		settings, err := a.settings()
		if err != nil {
			return err
		}
		if len(args) > 0 {
			if a.loaded.Server = strings.TrimRight(args[0], "/"); !strings.Contains(args[0], "://") {
				a.loaded.Server = "https://" + a.loaded.Server
			}
			if fixed := a.getenv("CHRONICLE_SERVER"); fixed != "" && strings.TrimRight(fixed, "/") != a.loaded.Server {
				return errors.New("CHRONICLE_SERVER names another server; unset it first")
			}
			// That token would then be sent to a server which did not issue it.
			if settings.Token != "" && strings.TrimRight(settings.Server, "/") != a.loaded.Server {
				return errors.New("CHRONICLE_TOKEN, or `token` in the settings, is for another server; unset it first")
			}
		} else if settings.Server == "" {
			return errors.New("say which server: chronicle login https://chronicle.example.com")
		}
		user, err := a.login(cmd.Context(), f)
		if err == nil && len(args) > 0 {
			err = login.SaveServer(cmp.Or(a.configFile, a.getenv("CHRONICLE_CONFIG"), filepath.Join(settings.Home, "config.yaml")), a.loaded.Server)
		}
		if err != nil {
			return err
		}
		if settings.Token != "" {
			a.warn("CHRONICLE_TOKEN, or `token` in the settings, is used instead of this login for as long as it is set")
		}
		a.printer().Printf("Signed in to %s as %s.", render.Line(a.loaded.Server), render.Line(user))
		return nil
	}
	return cmd
}

// login keeps nothing until the person has agreed, so no other command can upload before that.
func (a *app) login(ctx context.Context, f loginFlags) (user string, err error) {
	keeper, err := a.keeper()
	if err != nil {
		return "", err
	}
	var c login.Credential
	if f.withToken {
		c.Token, err = a.readToken()
	} else {
		c.SignIn, err = a.signIn(ctx, f)
	}
	if err != nil {
		return "", err
	}
	a.loaded.Token = config.Secret(c.Bearer())
	conn, err := a.remote()
	if err != nil {
		return "", err
	}
	me, err := serverAt(conn).GetCaller(ctx, &chroniclev1.GetCallerRequest{})
	if err != nil {
		return "", err
	}
	if warning := me.GetToken().GetWarning(); warning != "" {
		a.warn("%s", warning)
	}
	before, _ := keeper.Load() // if it cannot be read, this is a first login
	c.User, c.Consented = me.GetUser(), before.Consented && before.User == me.GetUser()
	if !c.Consented && slices.Contains(me.GetScopes(), chroniclev1.Scope_SCOPE_INGEST) {
		if err := a.askToUpload(ctx, f.yes); err != nil {
			return "", err
		}
		c.Consented = true
	}
	return c.User, keeper.Save(ctx, c)
}

// readToken reads a token from standard input, unseen if that is a terminal.
func (a *app) readToken() (token string, err error) {
	var read []byte
	if columns(a.stdin) > 0 {
		fmt.Fprint(a.stderr, "Token: ")
		read, err = term.ReadPassword(int(a.stdin.(*os.File).Fd()))
		fmt.Fprintln(a.stderr)
	} else {
		read, err = io.ReadAll(io.LimitReader(a.stdin, 64<<10))
	}
	token = strings.TrimPrefix(strings.TrimSpace(strings.TrimPrefix(string(read), "\ufeff")), "Bearer ")
	if err == nil && (token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })) {
		err = errors.New("standard input must hold one token, as plain text, and nothing else")
	}
	return token, err
}

func (a *app) signIn(ctx context.Context, f loginFlags) (*login.SignIn, error) {
	conn, err := a.remoteWith("")
	if err != nil {
		return nil, err
	}
	options, err := serverAt(conn).GetSignInOptions(ctx, &chroniclev1.GetSignInOptionsRequest{})
	if err != nil {
		return nil, err
	} else if options.GetIssuer() == "" {
		return nil, errors.New("the server has no single sign-on; ask its operator for a token, and use --with-token")
	}
	if f.device || f.port == 0 && !f.noBrowser && login.FarFromBrowser(a.getenv) {
		s, err := login.WithCode(ctx, options, a.now, func(page, code string) {
			fmt.Fprintf(a.stderr, "On any device, open this page and enter the code %s:\n%s\n", render.Line(code), render.Line(page))
		})
		if !errors.Is(err, sso.ErrNoDeviceFlow) {
			return s, err
		} else if f.device {
			return nil, fmt.Errorf("%w; create a token on the server's Connect page, and use --with-token", err)
		}
	}
	return login.InBrowser(ctx, options, f.port, a.now, func(page string) {
		fmt.Fprintf(a.stderr, "Sign in on this page:\n%s\n", render.Line(page))
		if !f.noBrowser {
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			go browser.OpenURL(page) //nolint:errcheck // the page is printed for when no browser opens
		}
	})
}

func (a *app) askToUpload(ctx context.Context, yes bool) error {
	l, err := a.fresh(ctx)
	if err != nil {
		return err
	}
	result, err := l.Sync(ctx, sync.Options{DryRun: true, Reconcile: true})
	if err != nil {
		return err
	}
	repositories, agents := map[string]int{}, map[string]int{}
	for _, session := range result.Uploads {
		agents[agent.Name(session.GetAgent())]++
		for _, repository := range session.GetRepositories() {
			repositories[repository]++
		}
		if len(session.GetRepositories()) == 0 {
			repositories["(none)"]++
		}
	}
	p := a.printer()
	p.Printf("Once you sign in, the next command uploads %s, and new ones follow. They are private until you share them.", render.Count(len(result.Uploads), "session"))
	printCounts(p, "REPOSITORY", repositories)
	printCounts(p, "AGENT", agents)
	p.Printf("")
	printHeldBack(p, result.Plan, "")
	p.Printf("To keep some on this machine, first set exclude, exclude_folders or exclude_agents in the settings.")
	if !yes {
		if err := a.confirm("Sign in?"); err != nil {
			return err
		}
	}
	return l.Agree(ctx)
}

func printCounts(p render.Printer, heading string, counts map[string]int) {
	rows := [][]string{{"SESSIONS", heading}}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, []string{render.Number(counts[name]), name})
	}
	if len(counts) > 0 {
		p.Printf("")
		p.Table(rows)
	}
}
