using System;
using System.Numerics;
using System.Runtime.CompilerServices;

static class Check
{
    public static string PinnedHash { get; set; } = "";

    public static string Root { get; set; } = "";

    public static void That(bool holds, object? seen = null, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds) throw new InvalidOperationException($"not so: {claim} {seen}");
    }

    public static void Near(Vector3? actual, Vector3 expected) => That(actual is { } at && Vector3.Distance(at, expected) < 0.01, actual);

    public static T Throws<T>(Action action, string words = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            That(error.Message.Contains(words), error.Message);
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }
}
