package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/lsp"
)

func lspCommand() *cobra.Command {
	var logFile, logLevel string
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server",
		Long:  "Serve the Language Server Protocol on standard input and output. An editor starts it.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serveLSP(cmd, logFile, logLevel) },
	}
	cmd.Flags().Bool("stdio", false, "use standard input and output, which is the only transport")
	cmd.Flags().StringVar(&logFile, "log-file", "", "append the log to this `file` instead of standard error")
	choiceFlag(cmd, &logLevel, "log-level", "", "the least level to log", "info", "debug", "warn", "error")
	// Some clients add this flag on their own. The same id comes with initialize.
	cmd.Flags().Int("clientProcessId", 0, "")
	cmd.Flags().Lookup("clientProcessId").Hidden = true
	return cmd
}

func serveLSP(cmd *cobra.Command, logFile, logLevel string) error {
	postponeCollection(serverHeadroom)
	level, err := zapcore.ParseLevel(logLevel)
	if err != nil {
		return err
	}
	sink := cmd.ErrOrStderr()
	if logFile != "" {
		file, err := os.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return fmt.Errorf("cannot write the log: %w", err)
		}
		defer file.Close()
		sink = file
	}
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime, encoding.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	logger := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(encoding), zapcore.Lock(zapcore.AddSync(sink)), level))

	if report.IsTerminal(cmd.InOrStdin()) {
		fmt.Fprintln(cmd.ErrOrStderr(), "kyaml lsp is waiting for an editor on standard input. Press Ctrl+C to stop.")
	}
	in, restore := pollable(cmd.InOrStdin())
	defer restore()
	err = lsp.Serve(cmd.Context(), in, cmd.OutOrStdout(), lsp.Options{
		Version: cmd.Root().Version, Logger: logger, SettingsFile: flagValue(cmd, configFlag),
	})
	if errors.Is(err, lsp.ErrNoShutdown) {
		return exitStatus(1)
	}
	return err
}
