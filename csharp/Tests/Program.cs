using System;
using System.Linq;
using System.Reflection;

// It needs no test framework, so the project that runs it has no package but ours.
(Check.PinnedHash, Check.Root) = (args[0], args[1]);
var tests = new[] { typeof(Maps), typeof(Worlds), typeof(Trees) }.SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static));
var failures = 0;
foreach (var test in tests)
{
    try
    {
        test.Invoke(null, null);
        Console.WriteLine($"ok      {test.Name}");
    }
    catch (TargetInvocationException error)
    {
        Console.WriteLine($"FAILED  {test.Name}: {error.InnerException}");
        failures++;
    }
}
return failures;
