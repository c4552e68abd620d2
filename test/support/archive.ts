import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeleteObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { queryFiles } from './chdb.js';
import type { Deployment } from './deployment.js';

export function queryArchive({ env, isCluster, worker }: Deployment, select: string) {
  const source = isCluster
    ? `s3('${env.KURZ_S3_URL}/*/*.parquet', '${env.KURZ_S3_ACCESS_KEY}', '${env.KURZ_S3_SECRET_KEY}')`
    : `file('${join(worker.dataDir, 'archive')}/*/*.parquet')`;
  return queryFiles(select.replace('FROM archive', `FROM ${source}`));
}

/** Gives a function that removes the file again. */
export async function plantInArchive({ env, isCluster, worker }: Deployment, name: string, Body: string) {
  if (!isCluster) {
    const file = join(worker.dataDir, 'archive', name);
    writeFileSync(file, Body);
    return async () => rmSync(file);
  }
  const { origin, pathname } = new URL(`${env.KURZ_S3_URL}/${name}`);
  const [, Bucket, Key] = /^\/([^/]+)\/(.*)/.exec(pathname)!;
  const credentials = { accessKeyId: env.KURZ_S3_ACCESS_KEY!, secretAccessKey: env.KURZ_S3_SECRET_KEY! };
  const s3 = new S3Client({
    endpoint: origin,
    region: 'us-east-1',
    forcePathStyle: true,
    defaultsMode: 'standard',
    credentials,
  });
  await s3.send(new PutObjectCommand({ Bucket, Key, Body }));
  return () => s3.send(new DeleteObjectCommand({ Bucket, Key })).finally(() => s3.destroy());
}
