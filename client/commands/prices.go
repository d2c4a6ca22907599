package commands

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chronicle/chronicle/internal/platform/statefile"
	"github.com/chronicle/chronicle/internal/present/render"
	"github.com/chronicle/chronicle/internal/pricing"
)

func (a *app) pricesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "prices", Short: "Show how old the prices are, or refresh them", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			settings, err := a.settings()
			if err != nil {
				return err
			}
			table, err := pricing.Load(settings.Insights)
			if err != nil {
				return err
			}
			p := a.printer()
			p.Table([][]string{{"PRICES", "AS OF"}, {"GitHub Copilot's", table.Date()}, {"The providers' own", table.ProviderDate()}})
			p.Printf("\n`chronicle prices refresh` fetches the providers' latest.")
			return nil
		},
	}
	cmd.AddCommand(a.refreshPricesCommand())
	return cmd
}

func (a *app) refreshPricesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "refresh", Short: "Fetch the providers' latest prices from LiteLLM's public list", Args: cobra.NoArgs,
		Example: "  chronicle prices refresh\n  chronicle prices refresh --from list.json --output server-prices.yaml",
	}
	from := cmd.Flags().String("from", pricing.PublicList, "the `address` or file of a list in LiteLLM's format")
	output := cmd.Flags().String("output", "", "write this `file`, for a server's insights.prices_file, in place of this machine's prices")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := a.settings()
		if err != nil {
			return err
		}
		path := cmp.Or(*output, settings.Insights.RefreshedPrices)
		earlier, _ := os.ReadFile(path) // the first refresh has none
		text, priced, err := convertPrices(cmd.Context(), *from, a.now(), earlier)
		if err != nil {
			return fmt.Errorf("the prices are unchanged: read the list: %w", err)
		}
		if err := statefile.Replace(path, text, 0o600); err != nil {
			return err
		}
		a.printer().Printf("Wrote the prices of %s to %s.", render.Count(priced, "model"), render.Line(path))
		return nil
	}
	return cmd
}

func convertPrices(ctx context.Context, from string, now time.Time, earlier []byte) ([]byte, int, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	list, err := openList(ctx, from)
	if err != nil {
		return nil, 0, err
	}
	defer list.Close()
	return pricing.Convert(list, now.UTC(), earlier)
}

func openList(ctx context.Context, from string) (io.ReadCloser, error) {
	if !strings.HasPrefix(from, "https://") && !strings.HasPrefix(from, "http://") {
		return os.Open(from)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, from, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	return response.Body, nil
}
